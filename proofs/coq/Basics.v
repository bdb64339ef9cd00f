(** Small facts on order, inner products and the hinge, shared by every topic. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

(** [ring] and [field] compare unknowns by their syntax, hidden arguments
    included. Naming sums and matrix entries first makes equal ones one unknown. *)
Ltac name_unknowns :=
  repeat match goal with
  | |- context [@BigOp.bigop ?T ?I ?zero ?range ?body] =>
    let s := fresh "s" in set s := @BigOp.bigop T I zero range body; clearbody s
  | |- context [@fun_of_matrix ?T ?m ?n ?M ?i ?j] =>
    let e := fresh "e" in set e := @fun_of_matrix T m n M i j; clearbody e
  end.

Section Order.
Variable R : realFieldType.
Implicit Types a b e t : R.

(** Most inequalities are proved by naming the difference and calling [ring]. *)
Lemma le_by_gap e a b : 0 <= e -> b - a = e -> a <= b.
Proof. by move=> e_ge0 gap; rewrite -subr_ge0 gap. Qed.

Lemma le_by_same_gap a' b' a b : a' <= b' -> b - a = b' - a' -> a <= b.
Proof. by rewrite -subr_ge0; apply: le_by_gap. Qed.

Lemma two_gt0 : 0 < 2 :> R.
Proof. by rewrite ltr0n. Qed.

Lemma ler_half a b : (a / 2 <= b / 2) = (a <= b).
Proof. by rewrite ler_pmul2r // invr_gt0 two_gt0. Qed.

Lemma term_le_sum (I : finType) (f : I -> R) j :
  (forall i, 0 <= f i) -> f j <= \sum_i f i.
Proof. by move=> f_ge0; rewrite (bigD1 j) //= ler_addl sumr_ge0. Qed.

Lemma terms_eq0 (I : finType) (f : I -> R) :
  (forall i, 0 <= f i) -> \sum_i f i <= 0 -> forall i, f i = 0.
Proof.
move=> f_ge0 sum_le0 i; apply/le_anti.
by rewrite f_ge0 (le_trans (term_le_sum i f_ge0)).
Qed.

Lemma hinge_ge0 t : 0 <= hinge t.
Proof. by rewrite le_maxr lexx. Qed.

Lemma hinge_ge t : 1 - t <= hinge t.
Proof. by rewrite le_maxr lexx orbT. Qed.

Lemma hinge_flat t : 1 <= t -> hinge t = 0.
Proof. by move=> t_ge1; apply/max_idPl; rewrite subr_le0. Qed.

Lemma hinge_sloped t : t <= 1 -> hinge t = 1 - t.
Proof. by move=> t_le1; apply/max_idPr; rewrite subr_ge0. Qed.

Lemma sqr_hinge_le t a : 1 - t <= a -> hinge t ^+ 2 <= a ^+ 2.
Proof.
case/orP: (le_total 1 t) => side enough; first by rewrite hinge_flat // expr0n sqr_ge0.
by rewrite hinge_sloped // !expr2 ler_pmul ?subr_ge0.
Qed.

End Order.

Arguments le_by_gap {R} e {a b}.
Arguments two_gt0 {R}.

Section InnerProduct.
Variables (R : realFieldType) (m : nat).
Implicit Types (u v w : 'cV[R]_m) (a : R).

Lemma dotC u v : dot u v = dot v u.
Proof. by apply: eq_bigr => i _; rewrite mulrC. Qed.

Lemma dotDr u v w : dot u (v + w) = dot u v + dot u w.
Proof. by rewrite -big_split; apply: eq_bigr => i _; rewrite mxE mulrDr. Qed.

Lemma dotZr a u v : dot u (a *: v) = a * dot u v.
Proof. by rewrite mulr_sumr; apply: eq_bigr => i _; rewrite mxE mulrCA. Qed.

Lemma dotNr u v : dot u (- v) = - dot u v.
Proof. by rewrite -scaleN1r dotZr mulN1r. Qed.

Lemma dot0r u : dot u 0 = 0.
Proof. by rewrite -(scale0r 0) dotZr mul0r. Qed.

Lemma dotDl u v w : dot (u + v) w = dot u w + dot v w.
Proof. by rewrite !(dotC _ w) dotDr. Qed.

Lemma dotZl a u v : dot (a *: u) v = a * dot u v.
Proof. by rewrite !(dotC _ v) dotZr. Qed.

Lemma dotNl u v : dot (- u) v = - dot u v.
Proof. by rewrite !(dotC _ v) dotNr. Qed.

Lemma dot0l u : dot 0 u = 0.
Proof. by rewrite dotC dot0r. Qed.

Definition dot_linear := (dotDl, dotDr, dotNl, dotNr, dotZl, dotZr).

Lemma dot_sumr (I : finType) (P : pred I) u (z : I -> 'cV[R]_m) :
  dot u (\sum_(i | P i) z i) = \sum_(i | P i) dot u (z i).
Proof. exact: (big_morph _ (dotDr u) (dot0r u)). Qed.

Lemma dot_combination n u (a : 'I_n -> R) z :
  dot u (combination a z) = \sum_i a i * dot u (z i).
Proof. by rewrite dot_sumr; apply: eq_bigr => i _; rewrite dotZr. Qed.

Lemma sqnorm_combination n (a : 'I_n -> R) (z : 'I_n -> 'cV[R]_m) :
  sqnorm (combination a z) = \sum_i \sum_j a i * a j * dot (z i) (z j).
Proof.
rewrite /sqnorm dot_combination; apply: eq_bigr => i _.
rewrite dotC dot_combination mulr_sumr.
by apply: eq_bigr => j _; rewrite mulrA.
Qed.

Lemma sqnorm_ge0 u : 0 <= sqnorm u.
Proof. by apply: sumr_ge0 => i _; rewrite -expr2 sqr_ge0. Qed.

Lemma half_sqnorm_ge0 u : 0 <= sqnorm u / 2.
Proof. by rewrite divr_ge0 ?sqnorm_ge0 ?ler0n. Qed.

Lemma sqnorm0 : sqnorm (0 : 'cV[R]_m) = 0.
Proof. exact: dot0r. Qed.

Lemma sqnorm_le0 u : sqnorm u <= 0 -> u = 0.
Proof.
move=> /(terms_eq0 (fun i => sqr_ge0 (u i 0))) squares0.
by apply/colP => i; apply/eqP; rewrite mxE -sqrf_eq0 squares0.
Qed.

Lemma half_sqnorm_le0 u : sqnorm u / 2 <= 0 -> u = 0.
Proof. by rewrite ler_pdivr_mulr ?two_gt0 // mul0r; apply: sqnorm_le0. Qed.

Lemma sqnorm_gt0 u : u != 0 -> 0 < sqnorm u.
Proof. by apply: contraNT; rewrite -leNgt => /sqnorm_le0 ->. Qed.

Lemma sqnormZ a u : sqnorm (a *: u) = a ^+ 2 * sqnorm u.
Proof. by rewrite /sqnorm dotZl dotZr mulrA. Qed.

Lemma sqnormB u v : sqnorm (u - v) = sqnorm u - 2 * dot u v + sqnorm v.
Proof. by rewrite /sqnorm !dot_linear (dotC v u); ring. Qed.

Lemma cauchy_schwarz u v : dot u v ^+ 2 <= sqnorm u * sqnorm v.
Proof.
have [->|/sqnorm_gt0 u_gt0] := eqVneq u 0.
  by rewrite dot0l sqnorm0 expr2 !mul0r.
pose residual := v - (dot u v / sqnorm u) *: u.
apply: (le_by_gap (sqnorm u * sqnorm residual)).
  by rewrite mulr_ge0 ?sqnorm_ge0.
by rewrite sqnormB sqnormZ dotZr (dotC v u); field; rewrite gt_eqF.
Qed.

End InnerProduct.

Section Matrices.
Variable R : realFieldType.

Lemma dot_matrix m (u v : 'cV[R]_m) : dot u v = (u^T *m v) 0 0.
Proof. by rewrite mxE; apply: eq_bigr => i _; rewrite mxE. Qed.

Lemma dot_mulmx m d (A : 'M[R]_(m, d)) u v : dot (A *m u) v = dot u (A^T *m v).
Proof. by rewrite !dot_matrix trmx_mul mulmxA. Qed.

Lemma quad_gram m d (A : 'M[R]_(m, d)) v : quad (A^T *m A) v = sqnorm (A *m v).
Proof. by rewrite /sqnorm dot_mulmx mulmxA. Qed.

Lemma dot_col_mx m k (u u' : 'cV[R]_m) (v v' : 'cV[R]_k) :
  dot (col_mx u v) (col_mx u' v') = dot u u' + dot v v'.
Proof. by rewrite !dot_matrix tr_col_mx mul_row_col mxE. Qed.

Lemma dot_scalar (u v : 'cV[R]_1) : dot u v = u 0 0 * v 0 0.
Proof. exact: big_ord1. Qed.

End Matrices.
