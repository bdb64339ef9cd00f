(** Theorem 15: on two-dimensional images, a bank of circular convolutions acts
    on the SVM as one weight for each frequency. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Complex Definitions Basics LinearFeatures Fourier.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Matrices.
Variables (R : realFieldType) (h l : nat).
Local Notation pixel := (pixel h l).
Local Notation d := #|{: pixel}|.

Lemma sum_by_rank (T : finType) (f : 'I_#|T| -> R) :
  \sum_i f i = \sum_(t : T) f (enum_rank t).
Proof. exact/reindex/onW_bij/enum_rank_bij. Qed.

(** Theorem 15. The matrix [bank g] does compute the responses: entry (j, p) of
    its product with an image is the convolution with filter j at pixel p. *)
Theorem bank_convolves (J : finType) (g : J -> pixel -> R) x j p :
  (bank g *m x) (enum_rank (j, p)) 0 = convolve (g j) (as_image x) p.
Proof.
by rewrite mxE sum_by_rank; apply: eq_bigr => q _; rewrite mxE !enum_rankK.
Qed.

(** Theorem 15. On a real image, the bank of [parts g] computes the real and the
    imaginary part of each complex response. *)
Theorem parts_convolve (J : finType) (g : J -> pixel -> complex R) x j p :
  convolve (g j) (fun q => real (x q)) p =
  Complex (convolve (parts g (j, true)) x p) (convolve (parts g (j, false)) x p).
Proof.
apply: complex_ext; rewrite /= ?re_sum ?im_sum; apply: eq_bigr => q _ /=.
- by rewrite mulr0 subr0.
- by rewrite mulr0 add0r.
Qed.

Definition circulant (g : pixel -> R) : 'M[R]_d :=
  \matrix_(r, c) g ((enum_val r : pixel) - (enum_val c : pixel)).

Lemma circulant_convolves g x :
  as_image (circulant g *m x) =1 convolve g (as_image x).
Proof.
move=> p; rewrite /as_image mxE sum_by_rank.
by apply: eq_bigr => q _; rewrite mxE !enum_rankK.
Qed.

Lemma circulant_transpose g : (circulant g)^T = circulant (fun p => g (- p)).
Proof. by apply/matrixP => r c; rewrite !mxE opprB. Qed.

Lemma bank_gram (J : finType) (g : J -> pixel -> R) :
  (bank g)^T *m bank g = \sum_j (circulant (g j))^T *m circulant (g j).
Proof.
apply/matrixP => r c; rewrite summxE mxE sum_by_rank.
under [RHS]eq_bigr do rewrite mxE sum_by_rank.
by rewrite pair_bigA; apply: eq_bigr => -[j p] _; rewrite !mxE !enum_rankK.
Qed.

End Matrices.

Section FilterBanks.
Variables (R : realFieldType) (h l : nat) (zeta eta : complex R).
Hypothesis zeta_primitive : h.+1.-primitive_root zeta.
Hypothesis eta_primitive : l.+1.-primitive_root eta.

Local Notation pixel := (pixel h l).
Local Notation d := #|{: pixel}|.
Local Notation fourier := (@fourier R h l zeta eta).
Local Notation real_fourier := (@real_fourier R h l zeta eta).
Local Notation spectrum := (spectrum zeta eta).
Local Notation real_spectrum := (real_spectrum zeta eta).
Local Notation transform x := (real_fourier (as_image x)).

Lemma transform_circulant g x omega :
  transform (circulant g *m x) omega = real_fourier g omega * transform x omega.
Proof.
rewrite -real_fourier_convolve //; apply: fourier_ext => p.
by rewrite circulant_convolves.
Qed.

Lemma transform_one_filter g x omega :
  transform ((circulant g)^T *m circulant g *m x) omega =
  real (sqmodulus (real_fourier g omega)) * transform x omega.
Proof.
rewrite -mulmxA circulant_transpose !transform_circulant mulrA -mul_conjugate.
congr (_ * _); rewrite mulrC -real_fourier_opp //; congr (_ * _).
exact: (fourier_flip _ _ (fun p => real (g p))).
Qed.

Lemma transform_sum (J : finType) (x : J -> 'cV[R]_d) omega :
  transform (\sum_j x j) omega = \sum_j transform (x j) omega.
Proof.
rewrite [RHS]exchange_big; apply: eq_bigr => p _.
by rewrite /as_image summxE rmorph_sum mulr_suml.
Qed.

(** Theorem 15. A^T A is diagonal in the Fourier basis: it multiplies frequency
    omega by S(omega), the sum of the filters' squared moduli there. *)
Theorem bank_is_diagonal (J : finType) (g : J -> pixel -> R) x omega :
  transform ((bank g)^T *m bank g *m x) omega =
  real (real_spectrum g omega) * transform x omega.
Proof.
rewrite bank_gram mulmx_suml transform_sum rmorph_sum mulr_suml.
by apply: eq_bigr => j _; apply: transform_one_filter.
Qed.

Lemma fourier_of_parts (g : pixel -> complex R) omega :
  fourier g omega = real_fourier (fun p => re (g p)) omega
                    + Complex 0 1 * real_fourier (fun p => im (g p)) omega.
Proof.
rewrite mulr_sumr -big_split; apply: eq_bigr => p _ /=.
by rewrite mulrA -mulrDl; congr (_ * _); apply: complex_ext => /=; ring.
Qed.

Lemma spectrum_of_parts (J : finType) (g : J -> pixel -> complex R) omega :
  real_spectrum (parts g) omega = (spectrum g omega + spectrum g (- omega)) / 2.
Proof.
rewrite -big_split mulr_suml /=.
pose power j c := sqmodulus (real_fourier (parts g (j, c)) omega).
rewrite -[LHS](pair_bigA _ power) /power.
apply: eq_bigr => j _; rewrite big_bool /parts /= !(fourier_of_parts (g j)).
rewrite !real_fourier_opp //.
case: (real_fourier _ omega) => a b; case: (real_fourier _ omega) => a' b'.
by rewrite /sqmodulus /=; field.
Qed.

(** Theorem 15. For complex filters, with the real and imaginary responses
    stacked, the diagonal is (S(omega) + S(-omega)) / 2. *)
Theorem complex_bank_is_diagonal (J : finType) (g : J -> pixel -> complex R) x omega :
  transform ((bank (parts g))^T *m bank (parts g) *m x) omega =
  real ((spectrum g omega + spectrum g (- omega)) / 2) * transform x omega.
Proof. by rewrite bank_is_diagonal spectrum_of_parts. Qed.

Lemma spectrum_even (J : finType) (g : J -> pixel -> R) omega :
  real_spectrum g (- omega) = real_spectrum g omega.
Proof.
apply: eq_bigr => j _.
by rewrite -/(real_fourier _ _) real_fourier_opp // sqmodulus_conjugate.
Qed.

Lemma equal_on_transforms (M M' : 'M[R]_d) :
  (forall x, transform (M *m x) =1 transform (M' *m x)) -> M = M'.
Proof.
move=> same; apply/matrixP => r c.
have := fourier_determines_image zeta_primitive eta_primitive (same (delta_mx c 0)).
by move/(_ (enum_val r)); rewrite /as_image enum_valK -!colE !mxE.
Qed.

(** Theorem 15. Let r be the square root of S. One real d x d matrix B
    multiplies each frequency of an image by r. For any loss, training on B x and
    training on all the responses give the same classifiers and the same value,
    however many filters there are. *)
Theorem one_reweighted_image (J : finType) (g : J -> pixel -> R) (r : pixel -> R) :
  (forall omega, 0 <= r omega /\ r omega ^+ 2 = real_spectrum g omega) ->
  let A := bank g in
  exists B : 'M[R]_d,
    [/\ forall x omega, transform (B *m x) omega = real (r omega) * transform x omega,
        B^T *m B = A^T *m A
      & forall allowed loss z b value,
        (exists w, [/\ primal_optimum A allowed loss w b, A^T *m w = z
                     & primal_objective A loss (w, b) = value]) <->
        (exists v, [/\ primal_optimum B allowed loss v b, B^T *m v = z
                     & primal_objective B loss (v, b) = value])].
Proof.
move=> root A; have even omega : r (- omega) = r omega.
  have [ge0 square] := root omega; have [ge0' square'] := root (- omega).
  by apply/eqP; rewrite -(eqr_expn2 (ltn0Sn 1)) // square square' spectrum_even.
have [filter filterE] := even_weights_filter zeta_primitive eta_primitive even.
have same_gram : (circulant filter)^T *m circulant filter = A^T *m A.
  apply: equal_on_transforms => x omega.
  rewrite transform_one_filter bank_is_diagonal filterE sqmodulus_real.
  by rewrite (root omega).2.
exists (circulant filter); split=> // [x omega|allowed loss z b value].
  by rewrite transform_circulant filterE.
by split=> -[w [optimal <- <-]]; apply: only_the_gram_matters optimal.
Qed.

End FilterBanks.
