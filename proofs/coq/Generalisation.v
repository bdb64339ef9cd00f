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
  (forall j, 0 <= alpha j) -> (forall j, alpha j = 0 -> 0 < held_out j) ->
  (#|[set j | (held_out j <= 0)%R]| <= #|[set j | (0 < alpha j)%R]|)%N.
Proof.
move=> alpha_ge0 safe; apply/subset_leq_card/subsetP => j.
by rewrite !inE lt0r alpha_ge0 andbT; apply: contraTneq => /safe; rewrite -ltNge.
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

Lemma beyond_margin j : alpha j = 0 -> 1 <= margin phi y w b j.
Proof. by have [_ /(_ j (C_gt0 j))[]] := kinds_of_sample y_labels costs_ge0 primal dual. Qed.

Lemma retrained_signs j w' b' : alpha j = 0 -> optimum_without j w' b' -> forall k,
  settled (C (lift j k)) (alpha (lift j k)) (margin phi y w' b' (lift j k) - 1).
Proof.
move=> /removal_keeps_optimum[_ kept_dual] retrained.
by have [] := optimal_kkt (labels_without j) (fun i => costs_ge0 _) retrained kept_dual.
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
exact: lt_le_trans ltr01 (beyond_margin alpha0).
Qed.

(** A bias that turns sample j to the far margin is optimal only if w = 0. *)
Lemma far_bias j b' : bias -> alpha j = 0 -> optimum_without j w b' ->
  margin phi y w b' j <= -1 -> w = 0.
Proof.
move=> with_bias alpha0 retrained far.
have [_ balance w_eq signs] := optimal_kkt y_labels costs_ge0 primal dual.
apply: sqnorm_le0; rewrite /sqnorm {2}w_eq -(weighted_margins _ _ retrained.1 balance).
apply: (@le_trans _ _ (- y j * (\sum_i y i * alpha i))); last by rewrite balance ?mulr0.
rewrite mulr_sumr; apply: ler_sum => i _.
have [/andP[+ _] _ above] := signs i; rewrite le0r => /orP[/eqP->|support].
  by rewrite !(mul0r, mulr0).
rewrite mulrA mulrC ler_pmul2r //; move/(_ support): above => above.
have above' : margin phi y w b' i - 1 <= 0.
  case: (unliftP j i) support => [k|] ->; last by rewrite alpha0 ltxx.
  by have [] := retrained_signs alpha0 retrained k.
have same_class := ler_add (ler_add above far) (beyond_margin alpha0).
move: same_class above'; rewrite /margin.
by case: (y_labels i) (y_labels j) => -> [] ->;
  [move=> + _ | move=> _ | move=> _ | move=> + _]; move/le_by_same_gap; apply; ring.
Qed.

(** Theorem 12. Retrained with the middle of its best biases, the machine gets
    a sample with the multiplier 0 right, unless there is a bias, w = 0, and
    every other sample is at its bound. *)
Theorem midpoint_keeps_sample j w' b' : alpha j = 0 ->
  optimum_without j w' b' -> midpoint (optimum_without j w') b' ->
  [\/ ~~ bias, w != 0 | exists2 i, i != j & alpha i < C i] ->
  0 < margin phi y w' b' j.
Proof.
move=> alpha0 retrained + no_tie; have [-> stays] := retraining_agrees alpha0 retrained.
have beyond := beyond_margin alpha0; case=> low [high [best middle]].
have [with_bias|no_bias] := boolP bias; last first.
  by rewrite stays ?(lt_le_trans ltr01) //; left.
(* The mirror image of b in the midpoint is a best bias too. *)
have /best/andP[b_ge b_le] := (removal_keeps_optimum alpha0).1.
have /best mirror : low <= low + high - b <= high.
  by rewrite ler_subr_addr ler_subl_addl ler_add2l ler_add2r b_ge b_le.
suff : -1 < margin phi y w (low + high - b) j.
  move/(ler_lt_add beyond); rewrite subrr => /divr_gt0 /(_ two_gt0).
  by congr (0 < _); rewrite middle /margin; field.
move: (low + high - b) mirror => t mirror; rewrite ltNge; apply/negP => far.
have w0 := far_bias with_bias alpha0 mirror far.
case: no_tie => [||[i]]; rewrite ?with_bias ?w0 ?eqxx //.
case: (unliftP j i) => [k|] ->; last by rewrite eqxx.
move=> _ loose; have [_ /(_ loose) + _] := retrained_signs alpha0 mirror k.
have [_ /(_ loose) + _] := retrained_signs alpha0 (removal_keeps_optimum alpha0).1 k.
move: beyond (le_lt_trans far (ltrN10 R)); rewrite !subr_ge0 /margin w0 !dot0l !add0r.
move=> /(lt_le_trans ltr01) jb jt /(lt_le_trans ltr01) kb /(lt_le_trans ltr01) kt.
have := mulr_gt0 jb kt; rewrite [X in 0 < X](_ : _ = y j * t * (y (lift j k) * b)).
  by rewrite pmulr_lgt0 // ltNge (ltW jt).
by ring.
Qed.

(** Theorem 12. So with the midpoint there are at most as many leave-one-out
    errors as support vectors, unless there is a bias, w = 0, and exactly one
    sample is below its bound. *)
Theorem midpoint_leave_one_out_bound w_out b_out :
  (forall j, optimum_without j (w_out j) (b_out j)) ->
  (forall j, alpha j = 0 -> midpoint (optimum_without j (w_out j)) (b_out j)) ->
  [\/ ~~ bias, w != 0 | #|[set i | alpha i < C i]| != 1%N] ->
  (#|[set j | (margin phi y (w_out j) (b_out j) j <= 0)%R]|
     <= #|[set j | (0 < alpha j)%R]|)%N.
Proof.
move=> retrained middle no_tie; apply: count_errors => [j|j alpha0].
  by have /andP[] := dual.1.2 j.
apply: (midpoint_keeps_sample alpha0 (retrained j) (middle j alpha0)).
case: no_tie; [exact: Or31 | exact: Or32 |].
rewrite (cardsD1 j) inE alpha0 C_gt0 add1n eqSS cards_eq0 => /set0Pn[i].
by rewrite !inE => /andP[other loose]; apply: Or33; exists i.
Qed.

(** Theorem 12. Leaving a sample out never lowers its loss, so one that is
    misclassified stays so. *)
Theorem removal_raises_loss j w' b' : optimum_without j w' b' ->
  hinge (margin phi y w b j) <= hinge (margin phi y w' b' j).
Proof.
move=> [b'_ok least']; rewrite -(ler_pmul2l (C_gt0 j)).
have splitE u t : soft_objective phi y C u t = C j * hinge (margin phi y u t j)
    + soft_objective (without j phi) (without j y) (without j C) u t.
  by rewrite /soft_objective (bigD1_ord j) //= addrCA.
have := ler_add (primal.2 (w', b') b'_ok) (least' (w, b) primal.1).
by rewrite !splitE addrAC ler_add2r ler_add2r.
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
exact: lt_le_trans ltr01 (primal.1.2 j).
Qed.

End HardMargin.
End LeaveOneOut.
