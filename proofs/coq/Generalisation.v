(** Theorem 12: samples that are not support vectors can be removed, which
    bounds the number of leave-one-out errors. A margin of 0 counts as an error. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics QuadraticProgram Duality.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section LeaveOneOut.
Variables (R : realFieldType) (n m : nat) (bias : bool).
Variables (phi : 'I_n.+1 -> 'cV[R]_m) (y : 'I_n.+1 -> R).
Implicit Types (w : 'cV[R]_m) (b : R) (alpha : 'I_n.+1 -> R) (j : 'I_n.+1).
Hypothesis y_labels : labels y.

Lemma labels_without j : labels (without j y).
Proof. by move=> i; apply: y_labels. Qed.

Lemma sum_without (V : zmodType) j (f : 'I_n.+1 -> V) :
  f j = 0 -> \sum_i f (lift j i) = \sum_i f i.
Proof. by move=> fj0; rewrite [RHS](bigD1_ord j) //= fj0 add0r. Qed.

Lemma weights_without alpha j : alpha j = 0 ->
  dual_weights (without j phi) (without j y) (without j alpha) =
  dual_weights phi y alpha.
Proof.
move=> alpha0; apply: (sum_without (f := fun i => alpha i *: (y i *: phi i))).
by rewrite alpha0 scale0r.
Qed.

Lemma balanced_without alpha j : alpha j = 0 ->
  balanced bias y alpha -> balanced bias (without j y) (without j alpha).
Proof.
move=> alpha0 balance /balance total; rewrite -[RHS]total.
by apply: (sum_without (f := fun i => y i * alpha i)); rewrite alpha0 mulr0.
Qed.

Lemma count_errors alpha (held_out : 'I_n.+1 -> R) :
  (forall j, 0 <= alpha j) -> (forall j, alpha j = 0 -> 1 <= held_out j) ->
  (#|[set j | (held_out j <= 0)%R]| <= #|[set j | (0 < alpha j)%R]|)%N.
Proof.
move=> alpha_ge0 safe; apply/subset_leq_card/subsetP => j.
rewrite !inE lt0r alpha_ge0 andbT; apply: contraTneq => /safe ge1.
by rewrite -ltNge (lt_le_trans ltr01).
Qed.

Section SoftMargin.
Variables (C : 'I_n.+1 -> R) (w : 'cV[R]_m) (b : R) (alpha : 'I_n.+1 -> R).
Hypothesis C_gt0 : forall i, 0 < C i.
Hypothesis primal : soft_optimum bias phi y C w b.
Hypothesis dual : dual_optimum bias phi y C alpha.

Local Notation optimum_without j :=
  (soft_optimum bias (without j phi) (without j y) (without j C)).
Local Notation dual_optimum_without j :=
  (dual_optimum bias (without j phi) (without j y) (without j C)).

Lemma costs_ge0 i : 0 <= C i.
Proof. exact: ltW. Qed.

(** Theorem 12. Removing a sample whose multiplier is 0 leaves the primal and
    the dual optimum optimal. *)
Theorem removal_keeps_optimum j : alpha j = 0 ->
  optimum_without j w b /\ dual_optimum_without j (without j alpha).
Proof.
move=> alpha0; apply: kkt_optimal.
have [b_ok balance w_eq signs] := optimal_kkt y_labels costs_ge0 primal dual.
split=> // [||i]; [exact: balanced_without | by rewrite weights_without |].
exact: signs.
Qed.

(** Theorem 12. Retraining without that sample gives the same weights. It gives
    the same b too if there is no bias, or if some sample is free. *)
Theorem retraining_agrees j w' b' : alpha j = 0 -> optimum_without j w' b' ->
  w' = w /\ (~~ bias \/ (exists i, 0 < alpha i < C i) -> b' = b).
Proof.
move=> alpha0 retrained; have [kept kept_dual] := removal_keeps_optimum alpha0.
have kinds := kinds_of_sample (labels_without j) (fun i => costs_ge0 (lift j i)).
have [w_eq sides] := kinds _ _ _ _ _ _ kept kept_dual.
have [w'_eq sides'] := kinds _ _ _ _ _ _ retrained kept_dual.
have same_w : w' = w by rewrite w'_eq.
split=> // -[no_bias|[i]]; first by rewrite (primal.1 no_bias) (retrained.1 no_bias).
case: (unliftP j i) => [k|] ->; last by rewrite alpha0 ltxx.
move=> free; have [_ /(_ free) on _] := sides k (C_gt0 _).
have [_ /(_ free) + _] := sides' k (C_gt0 _); rewrite -[RHS]on same_w.
by move/(mulfI (label_neq0 k (labels_without j)))/addrI.
Qed.

(** Theorem 12. Let (w_out j, b_out j) be trained without sample j. If b stays
    put whenever the sample is not a support vector, there are at most as many
    leave-one-out errors as support vectors. *)
Theorem leave_one_out_bound w_out b_out :
  (forall j, optimum_without j (w_out j) (b_out j)) ->
  (forall j, alpha j = 0 -> b_out j = b) ->
  (#|[set j | (margin phi y (w_out j) (b_out j) j <= 0)%R]|
     <= #|[set j | (0 < alpha j)%R]|)%N.
Proof.
move=> retrained b_stays; apply: count_errors => [j|j alpha0].
  by have /andP[] := dual.1.2 j.
have [-> _] := retraining_agrees alpha0 (retrained j); rewrite b_stays //.
by have [_ /(_ j (C_gt0 j))[->]] := kinds_of_sample y_labels costs_ge0 primal dual.
Qed.

End SoftMargin.

Section HardMargin.
Variables (w : 'cV[R]_m) (b : R) (alpha : 'I_n.+1 -> R).
Hypothesis primal : hard_optimum bias phi y w b.
Hypothesis dual : hard_dual_optimum bias phi y alpha.

Local Notation optimum_without j :=
  (hard_optimum bias (without j phi) (without j y)).

(** Theorem 12, hard margin. Removing a sample whose multiplier is 0 leaves the
    primal and the dual optimum optimal. *)
Theorem hard_removal_keeps_optimum j : alpha j = 0 ->
  optimum_without j w b /\
  hard_dual_optimum bias (without j phi) (without j y) (without j alpha).
Proof.
move=> alpha0; have [[b_ok apart] _] := primal.
have [[balance alpha_ge0] _] := dual; apply: hard_zero_gap_is_optimal.
- by split=> // i; apply: apart.
- by split=> [|i]; [apply: balanced_without | apply: alpha_ge0].
rewrite (hard_optimal_gap y_labels primal dual) !dual_objectiveE.
by rewrite weights_without // (sum_without alpha0).
Qed.

(** Theorem 12, hard margin. Retraining without that sample gives the same
    weights, and the same b as long as w is not 0. *)
Theorem hard_retraining_agrees j w' b' : alpha j = 0 -> optimum_without j w' b' ->
  w' = w /\ (w != 0 -> b' = b).
Proof.
move=> /hard_removal_keeps_optimum[kept kept_dual] retrained.
have [w_eq sides] := hard_kinds_of_sample (labels_without j) kept kept_dual.
have [+ sides'] := hard_kinds_of_sample (labels_without j) retrained kept_dual.
rewrite -w_eq => same_w; split=> // w_neq0.
have [k support] : exists k, 0 < without j alpha k.
  by move: w_neq0; rewrite w_eq; apply: support_vector_exists kept_dual.1.2.
have := (sides' k).2 support; rewrite -[RHS]((sides k).2 support) same_w.
by move/(mulfI (label_neq0 k (labels_without j)))/addrI.
Qed.

(** Theorem 12, hard margin. So if w is not 0, there are at most as many
    leave-one-out errors as support vectors. *)
Theorem hard_leave_one_out_bound w_out b_out : w != 0 ->
  (forall j, optimum_without j (w_out j) (b_out j)) ->
  (#|[set j | (margin phi y (w_out j) (b_out j) j <= 0)%R]|
     <= #|[set j | (0 < alpha j)%R]|)%N.
Proof.
move=> w_neq0 retrained; apply: count_errors => [|j alpha0]; first exact: dual.1.2.
have [-> /(_ w_neq0) ->] := hard_retraining_agrees alpha0 (retrained j).
exact: primal.1.2.
Qed.

End HardMargin.
End LeaveOneOut.
