(** Theorem 18: the squared hinge, regression and one class are each another
    problem in disguise. The nu-SVM is in NuSVM.v. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions ModelDefinitions Basics LinearFeatures Duality Kernels.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section SquaredHinge.
Variables (R : realFieldType) (n m : nat) (bias : bool).
Variables (phi : 'I_n -> 'cV[R]_m) (y C r : 'I_n -> R).
Hypothesis y_labels : labels y.

(** [r i] is a square root of 1 / 2 C_i. *)
Hypothesis roots : forall i, 2 * C i * r i ^+ 2 = 1.

Local Notation psi := (ridged phi r).
Local Notation P := (squared_objective phi y C).

(** The extra weights that just make up each sample's shortfall. *)
Definition shortfalls w b : 'cV[R]_n := \col_i (y i * hinge (margin phi y w b i) / r i).

Lemma root_neq0 i : r i != 0.
Proof. by apply: contra_eq_neq (roots i) => ->; rewrite expr2 !mulr0 eq_sym oner_neq0. Qed.

Lemma cost_of_root i : C i = 1 / (2 * r i ^+ 2).
Proof. by rewrite -{1}(roots i); field; apply: root_neq0. Qed.

Lemma ridged_margin w u b i :
  margin psi y (col_mx w u) b i = margin phi y w b i + y i * r i * u i 0.
Proof. by rewrite /margin dot_col_mx dotZr (dotC u) dot_unit; name_unknowns; ring. Qed.

Lemma shortfalls_feasible w b :
  bias_allowed bias b -> hard_feasible bias psi y (col_mx w (shortfalls w b)) b.
Proof.
split=> // i; apply: le_by_same_gap (hinge_ge (margin phi y w b i)) _.
rewrite ridged_margin mxE; move: (margin phi y w b i) => t; move: (hinge t) => h.
by case: (y_labels i) => ->; field; apply: root_neq0.
Qed.

Lemma shortfalls_value w b : sqnorm (col_mx w (shortfalls w b)) / 2 = P w b.
Proof.
rewrite /sqnorm dot_col_mx mulrDl; congr (_ + _); rewrite mulr_suml.
apply: eq_bigr => i _; rewrite mxE cost_of_root; move: (hinge _) => h.
by case: (y_labels i) => ->; field; apply: root_neq0.
Qed.

(** Any other extra weights cost more, by at least their distance from these. *)
Lemma shortfalls_least w u b : hard_feasible bias psi y (col_mx w u) b ->
  P w b + sqnorm (u - shortfalls w b) / 2 <= sqnorm (col_mx w u) / 2.
Proof.
move=> [_ apart]; rewrite -shortfalls_value sqnormB /sqnorm !dot_col_mx.
suff : dot (shortfalls w b) (shortfalls w b) <= dot u (shortfalls w b).
  by move/le_by_same_gap; apply; field.
apply: ler_sum => i _; rewrite mxE; have := apart i; rewrite ridged_margin.
move: (margin _ _ _ _ _) (u i 0) => t a; case/orP: (le_total 1 t) => side enough.
  by rewrite hinge_flat // !(mulr0, mul0r).
apply: (le_by_gap ((1 - t) * (t + y i * r i * a - 1) / r i ^+ 2)).
  by rewrite divr_ge0 ?sqr_ge0 // mulr_ge0 ?subr_ge0.
by rewrite hinge_sloped //; case: (y_labels i) => ->; field; apply: root_neq0.
Qed.

(** Theorem 18. The features psi have the inner products K + I / 2C, and the
    hard margin's dual on them is the squared hinge's. *)
Theorem ridged_gram :
  gram psi = gram phi + diag_mx (\row_i (1 / (2 * C i))) /\
  forall alpha, dual_objective psi y alpha = squared_dual_objective phi y C alpha.
Proof.
have entry i j : gram psi i j = gram phi i j + 1 / (2 * C i) *+ (i == j).
  rewrite !mxE dot_col_mx dotZl dot_unit !mxE eqxx andbT; congr (_ + _).
  case: eqP => [<-|_] /=; last by rewrite !mulr0.
  by rewrite cost_of_root mulr1n mulr1 mulr1n; field; rewrite root_neq0 ?oner_neq0.
split=> [|alpha]; first by apply/matrixP => i j; rewrite entry !mxE.
rewrite /squared_dual_objective /dual_objective -addrA -opprD; congr (_ - _).
rewrite !mulr_suml -big_split; apply: eq_bigr => i _ /=.
under eq_bigr do rewrite entry mulrDr mulrnAr mulrb eq_sym.
rewrite big_split /= -big_mkcond big_pred1_eq mulrDl cost_of_root; congr (_ + _).
by case: (y_labels i) => ->; field; rewrite root_neq0 ?oner_neq0.
Qed.

(** Theorem 18. The optima of the hard margin on psi are those of the squared
    hinge, each with its shortfalls, and the values are equal. *)
Theorem squared_hinge_is_hard_margin w u b :
  (hard_optimum bias psi y (col_mx w u) b <->
   squared_optimum phi bias y C w b /\ u = shortfalls w b) /\
  sqnorm (col_mx w (shortfalls w b)) / 2 = P w b.
Proof.
have above w' u' b' : hard_feasible bias psi y (col_mx w' u') b' ->
    P w' b' <= sqnorm (col_mx w' u') / 2.
  by move/shortfalls_least; apply: le_trans; rewrite ler_addl half_sqnorm_ge0.
split; last exact: shortfalls_value.
split=> [[feasible least]|[[b_ok least] ->]]; last first.
  split=> [|[t b']]; first exact: shortfalls_feasible.
  rewrite shortfalls_value -[t]vsubmxK => feasible.
  exact: le_trans (least (_, _) feasible.1) (above _ _ _ feasible).
have below w' b' : bias_allowed bias b' -> sqnorm (col_mx w u) / 2 <= P w' b'.
  by move/(shortfalls_feasible w')/(least (_, _)); rewrite shortfalls_value.
split; first by split=> [|[w' b'] /(below w')]; [apply: feasible.1 | apply/le_trans/above].
apply/subr0_eq/half_sqnorm_le0; rewrite -(ger_addl (P w b)).
exact: le_trans (shortfalls_least feasible) (below _ _ feasible.1).
Qed.

(** Theorem 18. Any data are separable in psi, so the squared hinge has strong
    duality. *)
Theorem squared_hinge_strong_duality : exists w b alpha,
  [/\ squared_optimum phi bias y C w b, hard_dual_feasible bias y alpha
    & P w b = squared_dual_objective phi y C alpha].
Proof.
have [|t [b [alpha [+ [ok _]]]]] := @hard_strong_duality _ _ _ bias psi _ y_labels.
  by apply/separableP; do 2!eexists; apply: (@shortfalls_feasible 0 0).
rewrite -[t]vsubmxK => /(squared_hinge_is_hard_margin _ _ _).1[optimal ->].
by rewrite shortfalls_value ridged_gram.2; exists (usubmx t), b, alpha.
Qed.

End SquaredHinge.

Section Twins.
Variables (R : realFieldType) (n m : nat).

(** Theorem 18. Regression on the features A x_i is regression on the x_i with
    the weighted norm of z = A^T w. *)
Theorem svr_is_weighted_margin d (A : 'M[R]_(m, d)) (x : 'I_n -> 'cV[R]_d) y C epsilon w b :
  let loss := svr_loss x y C epsilon in let z := A^T *m w in
  svr_optimum (fun i => A *m x i) y C epsilon w b <->
  subspace_optimum A (fun _ _ => True) loss z b /\ w = pinv A^T *m z.
Proof.
move=> loss z; have same w' b' :
    svr_objective (fun i => A *m x i) y C epsilon w' b' = primal_objective A loss (w', b').
  by congr (_ + _); apply: eq_bigr => i _; rewrite dot_mulmx trmxK.
split=> [least|[/subspace_to_primal[[_ least] _ _] w_eq] w' b']; last first.
  by rewrite !same w_eq; apply: least.
have [|? _ ?] // := @primal_to_subspace _ _ _ A (fun _ _ => True) loss w b.
by split=> // -[w' b'] _; rewrite -!same.
Qed.

(** Theorem 18. If every |phi_i|^2 is kappa, the one-class optima are the
    smallest soft balls, with the centre w and the squared radius below. *)
Theorem one_class_is_ball (phi : 'I_n -> 'cV[R]_m) s nu kappa w rho :
  (forall i, sqnorm (phi i) = kappa) ->
  let r2 := kappa + sqnorm w - 2 * rho in
  (one_class_optimum phi s nu w rho <-> ball_optimum phi s nu w r2) /\
  ball_objective phi s nu w r2 = kappa + 2 * one_class_objective phi s nu w rho.
Proof.
move=> constant r2; have same w' rho' : ball_objective phi s nu w' (kappa + sqnorm w' - 2 * rho')
    = kappa + 2 * one_class_objective phi s nu w' rho'.
  rewrite /ball_objective /one_class_objective [in RHS]mulrDr mulr_sumr [RHS]addrA.
  congr (_ + _); first by field.
  apply: eq_bigr => i _; rewrite [RHS]mulrCA /positive_part [in RHS](maxr_pmulr 0) ?ler0n // mulr0.
  by rewrite sqnormB constant dotC; congr (_ * Num.max _ _); ring.
split; last exact: same.
split=> least w' t; last first.
  by rewrite -(ler_pmul2l two_gt0) -(ler_add2l kappa) -!same; apply: least.
have -> : t = kappa + sqnorm w' - 2 * ((kappa + sqnorm w' - t) / 2) by field.
by rewrite !same ler_add2l ler_pmul2l ?two_gt0.
Qed.

End Twins.
