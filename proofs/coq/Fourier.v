(** The two-dimensional discrete Fourier transform: it turns convolution into a
    product, and it is one-to-one. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Complex Definitions.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section OneAxis.
Variables (R : realFieldType) (n : nat) (zeta : complex R).
Hypothesis primitive : n.+1.-primitive_root zeta.
Implicit Types a p q : 'I_n.+1.

Lemma root_sqmodulus : sqmodulus zeta = 1.
Proof.
apply/eqP; rewrite -(pexpr_eq1 (ltn0Sn n)) ?sqmodulus_ge0 // -sqmodulusX.
by rewrite (prim_expr_order primitive) (sqmodulus_real 1) expr1n.
Qed.

Lemma root_wraps a p q :
  zeta ^+ (a * (p + q)%R) = zeta ^+ (a * p) * zeta ^+ (a * q).
Proof.
by rewrite -exprD -mulnDr -(prim_expr_mod primitive) modnMmr prim_expr_mod.
Qed.

Lemma root_sum p : \sum_(a < n.+1) zeta ^+ (a * p) = (n.+1 * (p == 0%R))%:R.
Proof.
under eq_bigr do rewrite mulnC exprM.
have [->|p_neq0] := eqVneq p 0.
  by under eq_bigr do rewrite expr0 expr1n; rewrite sumr_const card_ord muln1.
rewrite muln0; apply: (@complex_no_zero_divisor _ (zeta ^+ p - 1)).
  by rewrite subr_eq0 -(prim_order_dvd primitive) /dvdn modn_small.
by rewrite -subrX1 exprAC (prim_expr_order primitive) expr1n subrr.
Qed.

End OneAxis.

Section Fourier.
Variables (R : realFieldType) (h l : nat) (zeta eta : complex R).
Hypothesis zeta_primitive : h.+1.-primitive_root zeta.
Hypothesis eta_primitive : l.+1.-primitive_root eta.

Local Notation pixel := (pixel h l).
Local Notation wave := (@wave R h l zeta eta).
Local Notation fourier := (@fourier R h l zeta eta).
Local Notation real_fourier := (@real_fourier R h l zeta eta).
Local Notation N := (h.+1 * l.+1)%N.
Implicit Types omega p q : pixel.

Lemma waveC omega p : wave omega p = wave p omega.
Proof. by rewrite /Definitions.wave mulnC (mulnC omega.2). Qed.

Lemma waveD omega p q : wave omega (p + q) = wave omega p * wave omega q.
Proof. by rewrite /Definitions.wave !root_wraps // mulrACA. Qed.

Lemma wave0 omega : wave omega 0 = 1.
Proof. by rewrite /Definitions.wave !muln0 mulr1. Qed.

Lemma conjugate_wave omega p : conjugate (wave omega p) = wave omega (- p).
Proof.
rewrite -[LHS]mul1r -(wave0 omega) -(addNr p) waveD -mulrA mul_conjugate.
rewrite sqmodulusM !sqmodulusX (root_sqmodulus zeta_primitive).
by rewrite (root_sqmodulus eta_primitive) !expr1n !mulr1.
Qed.

Lemma waveN omega p : wave (- omega) p = wave omega (- p).
Proof. by rewrite waveC -!conjugate_wave waveC. Qed.

Lemma wave_sum p : \sum_(omega : pixel) wave omega p = (N * (p == 0%R))%:R.
Proof.
rewrite -(pair_bigA _ (fun a b => wave (a, b) p)) /Definitions.wave /=.
by rewrite -big_distrlr /= !root_sum // -natrM mulnACA mulnb; case: p.
Qed.

Lemma fourier_ext x x' omega : x =1 x' -> fourier x omega = fourier x' omega.
Proof. by move=> same; apply: eq_bigr => p _; rewrite same. Qed.

Lemma fourier_convolve g x omega :
  fourier (convolve g x) omega = fourier g omega * fourier x omega.
Proof.
rewrite [LHS](eq_bigr _ (fun p _ => mulr_suml _ _ _ _)) exchange_big mulr_sumr.
apply: eq_bigr => q _; rewrite (reindex_inj (addIr q)) mulr_suml.
by apply: eq_bigr => p _; rewrite addrK waveD mulrACA.
Qed.

Lemma fourier_flip x omega : fourier (fun p => x (- p)) omega = fourier x (- omega).
Proof.
rewrite [RHS](reindex_inj (h := fun p : pixel => - p)); last exact: oppr_inj.
by apply: eq_bigr => p _; rewrite waveN opprK.
Qed.

Lemma fourier_conjugate x omega :
  fourier (fun p => conjugate (x p)) omega = conjugate (fourier x (- omega)).
Proof.
rewrite rmorph_sum; apply: eq_bigr => p _.
by rewrite rmorphM /= conjugate_wave waveN opprK.
Qed.

Lemma fourier_twice x p : fourier (fourier x) (- p) = N%:R * x p.
Proof.
transitivity (\sum_(q : pixel) x q * (N * ((q - p)%R == 0%R))%:R).
  rewrite [LHS](eq_bigr _ (fun p _ => mulr_suml _ _ _ _)) exchange_big.
  apply: eq_bigr => q _; rewrite -wave_sum mulr_sumr.
  by apply: eq_bigr => omega _; rewrite waveD mulrA (waveC (- p)).
rewrite (bigD1 p) //= subrr eqxx muln1 mulrC big1 ?addr0 // => q.
by rewrite subr_eq0 => /negPf ->; rewrite muln0 mulr0.
Qed.

Lemma real_fourier_opp x omega :
  real_fourier x (- omega) = conjugate (real_fourier x omega).
Proof.
rewrite -{2}(opprK omega) -fourier_conjugate.
by apply: fourier_ext => p; rewrite conjugate_real.
Qed.

Lemma real_fourier_convolve g x omega :
  real_fourier (convolve g x) omega = real_fourier g omega * real_fourier x omega.
Proof.
rewrite -fourier_convolve; apply: fourier_ext => p; rewrite rmorph_sum.
by apply: eq_bigr => q _; rewrite rmorphM.
Qed.

Lemma pixel_count_neq0 : N%:R != 0 :> R.
Proof. by rewrite pnatr_eq0. Qed.

(** Theorem 15. The waves are a basis: an image is determined by its transform. *)
Theorem fourier_determines_image x x' : real_fourier x =1 real_fourier x' -> x =1 x'.
Proof.
move=> same p; have := fourier_ext (- p) same.
rewrite !fourier_twice -(rmorph_nat (real_rmorphism R)) -!rmorphM.
by move/(congr1 (@re R))/(mulfI pixel_count_neq0).
Qed.

(** Real, even weights are the transform of a real filter. *)
Lemma even_weights_filter (r : pixel -> R) : (forall omega, r (- omega) = r omega) ->
  exists g, forall omega, real_fourier g omega = real (r omega).
Proof.
move=> even; pose r' omega := r omega / N%:R.
have r'_even p : real_fourier r' (- p) = real_fourier r' p.
  by rewrite -[LHS]fourier_flip; apply: fourier_ext => omega; rewrite /r' even.
exists (fun p => re (real_fourier r' p)) => omega.
transitivity (fourier (real_fourier r') (- omega)).
  rewrite -fourier_flip; apply: fourier_ext => p.
  by rewrite conjugate_fixed -?real_fourier_opp r'_even.
rewrite fourier_twice -(rmorph_nat (real_rmorphism R)) -rmorphM /=.
by rewrite mulrC divfK ?pixel_count_neq0.
Qed.

End Fourier.
