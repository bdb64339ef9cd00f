(** Concrete instances over the rationals. A theorem whose hypotheses contradict
    each other would check just as well as a useful one, so the examples here
    meet the hypotheses and apply the theorems. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Complex Definitions Basics QuadraticProgram LinearFeatures.
From SVM Require Import Duality Margins Hulls Generalisation Kernels.
From SVM Require Import Fourier FilterBanks.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Local Notation Q := rat_realFieldType.

(** * Three points on a line: 1, -1 and 2, labelled +, - and + *)

Definition point (t : Q) : 'cV[Q]_1 := const_mx t.
Definition triple (a b c : Q) (i : 'I_3) := nth 0 [:: a; b; c] i.

Definition x i := point (triple 1 (-1) 2 i).
Definition y := triple 1 (-1) 1.
Definition alpha := triple (1 / 2) (1 / 2) 0.

Ltac each_sample := case=> -[|[|[|//]]] ?.

Lemma dot_points s t : dot (point s) (point t) = s * t.
Proof. by rewrite dot_scalar !mxE. Qed.

Lemma sum_of_three (f : 'I_3 -> Q) :
  \sum_i f i = f ord0 + f (lift ord0 ord0) + f (lift ord0 (lift ord0 ord0)).
Proof. by rewrite !big_ord_recl big_ord0 addr0 addrA. Qed.

Lemma weights_on_line a : dual_weights x y a =
  point (\sum_i a i * (y i * triple 1 (-1) 2 i)).
Proof.
by apply/colP => k; rewrite summxE mxE; apply: eq_bigr => i _; rewrite !mxE.
Qed.

Lemma one_neq0 : point 1 != 0.
Proof. by apply/eqP => /colP /(_ ord0); rewrite !mxE. Qed.

Example line_labels : labels y.
Proof. by each_sample; [left | right | left]. Qed.

Example line_feasible bias : hard_feasible bias x y (point 1) 0.
Proof. by split=> //; each_sample; rewrite /margin dot_points. Qed.

Example line_separable bias : separable bias x y.
Proof. by apply/separableP; exists (point 1), 0; apply: line_feasible. Qed.

(** Theorem 7 certifies w = 1, b = 0 and alpha = (1/2, 1/2, 0). *)
Example line_hard_optimum bias :
  hard_optimum bias x y (point 1) 0 /\ hard_dual_optimum bias x y alpha.
Proof.
apply: hard_zero_gap_is_optimal (line_feasible bias) _ _.
  by split; [move=> _; rewrite sum_of_three; apply/eqP | each_sample].
rewrite dual_objectiveE weights_on_line /sqnorm !dot_points !sum_of_three.
exact/eqP.
Qed.

(** Theorem 8. *)
Example line_strong_duality bias : exists w b a,
  [/\ hard_optimum bias x y w b, hard_dual_optimum bias x y a
    & sqnorm w / 2 = dual_objective x y a].
Proof. exact: hard_strong_duality line_labels (line_separable bias). Qed.

(** Theorem 11: C = 1 is large enough. *)
Example line_soft_optimum bias :
  soft_optimum bias x y (fun=> 1) (point 1) 0 /\
  dual_optimum bias x y (fun=> 1) alpha.
Proof.
have [primal dual] := line_hard_optimum bias.
have large : forall i, alpha i <= 1 by each_sample.
have [soft_dual same] := soft_margin_becomes_hard (C := fun=> 1)
  line_labels (line_separable bias) dual (fun=> ltr01) large.
by split=> //; apply/same.
Qed.

(** Theorem 5. *)
Example line_three_forms bias :
  (exists xi, slack_optimum bias x y (fun=> 1) (point 1) 0 xi) /\
  regularized_optimum bias x y (fun=> 1) (1 / 3) (point 1) 0.
Proof.
have [soft _] := line_soft_optimum bias; split.
- by eexists; apply: hinge_to_slack soft.
- have := lambda_form bias x y (C := 1) (s := fun=> 1) (point 1) 0.
  by rewrite sumr_const card_ord !mulr1 => ->.
Qed.

(** Theorem 6: the margin is 1, and a sample attains it. *)
Example line_max_margin bias :
  max_margin_optimum bias x y (point 1) 0 1 /\ exists i, margin x y (point 1) 0 i = 1.
Proof.
have [primal _] := line_hard_optimum bias; split.
- have := hard_to_max_margin primal ltr01; rewrite scale1r mulr0; apply.
  by rewrite /sqnorm dot_points; apply/eqP.
- by have [] := canonical_scaling line_labels primal one_neq0.
Qed.

(** Theorem 9: the first sample is free, so it is on the margin. *)
Example line_free_sample bias w b :
  soft_optimum bias x y (fun=> 1) w b -> margin x y w b ord0 = 1.
Proof.
move=> primal; have [_ dual] := line_soft_optimum bias.
have [_ /(_ ord0 ltr01)[_ free _]] :=
  kinds_of_sample line_labels (fun=> ler01) primal dual.
exact: free.
Qed.

(** Theorem 10: the hulls are 2 apart. *)
Example line_hulls : exists u v,
  [/\ in_hull (fun i => y i == 1) x u, in_hull (fun i => y i == -1) x v
    & sqnorm (u - v) = 4].
Proof.
have [u [v [[[u_in v_in] _] distance]]] :=
  nearest_hulls line_labels (line_hard_optimum true).1 one_neq0.
by exists u, v; split=> //; rewrite distance /sqnorm dot_points; apply/eqP.
Qed.

Definition y' := triple (-1) 1 1.

Example relabelled_inseparable bias : ~ separable bias x y'.
Proof.
case/separableP => w [b feasible].
have dual : hard_dual_feasible bias y' (triple 3 1 2).
  by split; [move=> _; rewrite sum_of_three; apply/eqP | each_sample].
have : \sum_i triple 3 1 2 i <= \sum_i triple 3 1 2 i * margin x y' w b i.
  by apply: ler_sum => i _; apply: ler_pemulr (dual.2 i) (feasible.2 i).
rewrite (weighted_margins _ _ feasible.1 dual.1).
suff -> : dual_weights x y' (triple 3 1 2) = 0 by rewrite dot0r sum_of_three.
by apply/colP => k; rewrite summxE sum_of_three !mxE; apply/eqP.
Qed.

(** Theorem 10: with the labels -, + and + instead, the hulls meet. *)
Example relabelled_hulls_meet :
  (exists u, in_hull (fun i => y' i == 1) x u /\ in_hull (fun i => y' i == -1) x u)
  /\ in_hull predT (fun i => y' i *: x i) 0.
Proof.
have y'_labels : labels y' by each_sample; [right | left | left].
split; first exact: (hulls_meet x y'_labels).1 (@relabelled_inseparable true).
exact: (hull_holds_origin x y').1 (@relabelled_inseparable false).
Qed.

(** Theorem 12: the three retrained machines exist, and b stays put. *)
Example line_leave_one_out bias : exists w_out b_out,
  (forall j, soft_optimum bias (without j x) (without j y) (without j (fun=> 1))
                          (w_out j) (b_out j)) /\
  (#|[set j | (margin x y (w_out j) (b_out j) j <= 0)%R]|
     <= #|[set j | (0 < alpha j)%R]|)%N.
Proof.
have [primal dual] := line_soft_optimum bias.
have /fin_all_exists[fit retrained] j : exists fit : 'cV[Q]_1 * Q,
    soft_optimum bias (without j x) (without j y) (without j (fun=> 1)) fit.1 fit.2.
  have [w [b [_ [optimal _ _]]]] := strong_duality (C := fun=> 1) bias
    (without j x) (labels_without line_labels j) (fun=> ler01).
  by exists (w, b).
exists (fun j => (fit j).1), (fun j => (fit j).2); split=> //.
apply: (leave_one_out_bound line_labels (fun=> ltr01) primal dual retrained).
move=> j /(retraining_agrees line_labels (fun=> ltr01) primal dual).
by case/(_ _ _ (retrained j)) => _; apply; right; exists ord0.
Qed.

(** Theorem 12, for the hard margin. *)
Example line_hard_leave_one_out bias : exists w_out b_out,
  (forall j, hard_optimum bias (without j x) (without j y) (w_out j) (b_out j)) /\
  (#|[set j | (margin x y (w_out j) (b_out j) j <= 0)%R]|
     <= #|[set j | (0 < alpha j)%R]|)%N.
Proof.
have [primal dual] := line_hard_optimum bias.
have /fin_all_exists[fit retrained] j : exists fit : 'cV[Q]_1 * Q,
    hard_optimum bias (without j x) (without j y) fit.1 fit.2.
  have apart : separable bias (without j x) (without j y).
    have [w [b [b_ok apart]]] := line_separable bias.
    by exists w, b; split=> [|i]; [apply: b_ok | apply: (apart (lift j i))].
  have [w [b [_ [optimal _ _]]]] :=
    hard_strong_duality (labels_without line_labels j) apart.
  by exists (w, b).
exists (fun j => (fit j).1), (fun j => (fit j).2); split=> //.
exact: (hard_leave_one_out_bound line_labels primal dual one_neq0 retrained).
Qed.

(** Theorem 12 needs its proviso. With C = 1/10 the third sample has alpha = 0,
    yet without it b = -4/5 is optimal, and misclassifies it. *)
Example b_can_move :
  let C := fun=> 1 / 10 in let a := triple (1 / 10) (1 / 10) 0 in
  [/\ dual_optimum true x y C a, a ord_max = 0,
      soft_optimum true (without ord_max x) (without ord_max y) (without ord_max C)
                   (point (1 / 5)) (- 4 / 5)
    & margin x y (point (1 / 5)) (- 4 / 5) ord_max < 0].
Proof.
move=> C a; have balance : balanced true y a.
  by move=> _; rewrite sum_of_three; apply/eqP.
have w_eq : point (1 / 5) = dual_weights x y a.
  by rewrite weights_on_line sum_of_three; congr point; apply/eqP.
split=> //; last by rewrite /margin dot_points.
- apply: (proj2 (kkt_optimal (w := point (1 / 5)) (b := 7 / 10) _)).
  by split=> //; each_sample; rewrite /margin dot_points.
- apply: (proj1 (kkt_optimal (alpha := without ord_max a) _)); split=> //.
  + exact: balanced_without.
  + by rewrite weights_without.
  + by case=> -[|[|//]] ?; rewrite /margin dot_points.
Qed.

(** Theorem 14, with the hinge loss. *)
Example line_representer :
  exists beta : 'cV[Q]_3, point 1 = combination (fun i => beta i 0) x.
Proof.
pose loss (f : 'cV[Q]_3) b := \sum_i 1 * hinge (y i * (f i 0 + b)).
have lossE w b : loss (\col_i dot w (x i)) b = \sum_i 1 * hinge (margin x y w b i).
  by apply: eq_bigr => i _; rewrite mxE.
apply: (@representer _ _ _ x (fun _ _ => True) loss _ 0); split=> // -[w b] _.
by rewrite !lossE; apply: ((line_soft_optimum true).1.2 (w, b)).
Qed.

(** Theorem 16. *)
Example line_subgradient w b : exists g, forall w',
  soft_objective x y (fun=> 1) w b + dot g (w' - w)
    <= soft_objective x y (fun=> 1) w' b.
Proof. by eexists; apply: subgradient. Qed.

(** * The feature map A = [1 0], which loses a direction *)

Definition A : 'M[Q]_(1, 2) := delta_mx 0 0.

Lemma A_orthonormal : A *m A^T = 1%:M.
Proof.
by rewrite trmx_delta mul_delta_mx; apply/matrixP => i j; rewrite !ord1 !mxE.
Qed.

(** Theorem 1. *)
Example A_pseudo_inverse : pinv A = A^T.
Proof.
by have [||||] := @pseudo_inverse_by_svd _ _ _ 1 1%:M 1%:M A^T;
  rewrite ?trmxK ?trmx1 ?invmx1 ?mulmx1 ?mul1mx ?unitmx1 ?A_orthonormal.
Qed.

(** Theorem 3: all three problems have a minimiser, for any three samples. *)
Example A_minimisers bias (samples : 'I_3 -> 'cV[Q]_2) :
  let allowed _ b := bias_allowed bias b in
  let loss z b := \sum_i 1 * hinge (margin samples y z b i) in
  exists w b, [/\ primal_optimum A allowed loss w b,
                  constrained_optimum A allowed loss w (A^T *m w) b
                & subspace_optimum A allowed loss (A^T *m w) b].
Proof.
move=> allowed loss; have [w [b [_ [soft _ _]]]] := strong_duality (C := fun=> 1)
  bias (fun i => A *m samples i) line_labels (fun=> ler01).
have optimal := (primal_is_svm A bias samples y (fun=> 1) w b).2 soft.
have [subspace _ _] := primal_to_subspace optimal.
have constrained := (constrained_is_primal A _ _ w _ b).2 (conj erefl optimal).
by exists w, b; apply: And3 optimal constrained subspace.
Qed.

(** Theorem 4: A has full row rank, and its transpose full column rank. *)
Example A_ranks : pinv (A^T *m A) = A^T *m A /\ forall z, in_column_space A z.
Proof.
have rank : \rank A = 1%N by apply: mxrank_delta.
split; first by rewrite (full_row_rank rank).2 A_orthonormal invmx1 !mulmx1.
by move: rank; rewrite -mxrank_tr => /full_column_rank[]; rewrite trmxK.
Qed.

(** * Kernels *)

(** Theorem 13. *)
Example mixed_kernel :
  is_kernel (fun u v : 'cV[Q]_2 => dot u v + dot u v * (dot u v + 1) ^+ 2).
Proof.
have linear := features_give_kernel (@id 'cV[Q]_2).
exact: (kernel_sum linear (kernel_product linear (quadratic_is_kernel ler01))).
Qed.

Example rational_features (u v : 'cV[Q]_2) :
  dot (quadratic_features 2 2 u) (quadratic_features 2 2 v) = (dot u v + 2) ^+ 2.
Proof. exact: quadratic_featuresE. Qed.

(** * Images of 4 x 2 pixels, whose roots of unity are -i and -1 *)

Definition zeta : complex Q := Complex 0 (-1).
Definition eta : complex Q := -1.

Example zeta_primitive : 4.-primitive_root zeta.
Proof. by apply/forallP; case=> -[|[|[|[|//]]]] ?; rewrite unity_rootE. Qed.

Example eta_primitive : 2.-primitive_root eta.
Proof. by apply/forallP; case=> -[|[|//]] ?; rewrite unity_rootE. Qed.

(** Theorem 15, for any three complex filters. *)
Example three_complex_filters (g : 'I_3 -> pixel 3 1 -> complex Q) v omega :
  let A := bank (parts g) in
  real_fourier zeta eta (as_image (A^T *m A *m v)) omega =
  real ((spectrum zeta eta g omega + spectrum zeta eta g (- omega)) / 2)
  * real_fourier zeta eta (as_image v) omega.
Proof. exact: (complex_bank_is_diagonal zeta_primitive eta_primitive). Qed.

(** Theorem 15: four copies of the filter that subtracts the mean act as the
    weight 0 at frequency 0, and 2 at every other. *)
Example four_zero_mean_filters :
  exists (g : 'I_4 -> pixel 3 1 -> Q) (B : 'M[Q]_#|{: pixel 3 1}|),
    B^T *m B = (bank g)^T *m bank g /\
    forall v omega, real_fourier zeta eta (as_image (B *m v)) omega =
      real (2 * (omega != 0)%:R) * real_fourier zeta eta (as_image v) omega.
Proof.
pose pass (omega : pixel 3 1) : Q := (omega != 0)%:R.
have [omega|g gE] := even_weights_filter zeta_primitive eta_primitive (r := pass).
  by rewrite /pass oppr_eq0.
have [omega|B [weights same_gram _]] := one_reweighted_image zeta_primitive
  eta_primitive (g := fun _ : 'I_4 => g) (r := fun omega => 2 * pass omega).
  rewrite mulr_ge0 ?ler0n // /real_spectrum /spectrum sumr_const card_ord.
  by rewrite -/(real_fourier _ _ _ _) gE sqmodulus_real; split=> //; ring.
by exists (fun=> g), B.
Qed.
