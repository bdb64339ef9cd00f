(** Theorems 13 and 14: Gram matrices, kernels, prediction from a kernel, and
    the representer theorem. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics LinearFeatures Duality.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Semidefinite.
Variables (R : realFieldType) (n : nat).
Implicit Types (K L : 'M[R]_n) (u v : 'cV[R]_n) (i j p : 'I_n).
Local Notation e p := (delta_mx p 0 : 'cV[R]_n).

Lemma quadE K v : quad K v = \sum_i \sum_j v i 0 * v j 0 * K i j.
Proof.
apply: eq_bigr => i _; rewrite mxE mulr_sumr; apply: eq_bigr => j _.
by name_unknowns; ring.
Qed.

Lemma symmetric_entry K i j : K^T = K -> K i j = K j i.
Proof. by move=> K_sym; rewrite -{1}K_sym mxE. Qed.

Lemma dot_unit p u : dot (e p) u = u p 0.
Proof. by rewrite dot_matrix trmx_delta -rowE mxE. Qed.

Lemma quad_unit K p : quad K (e p) = K p p.
Proof. by rewrite /quad dot_unit -colE mxE. Qed.

Lemma quad_shift K v p t : K^T = K ->
  quad K (v - t *: e p) = quad K v - 2 * t * (K *m v) p 0 + t ^+ 2 * K p p.
Proof.
move=> K_sym; rewrite -quad_unit -dot_unit /quad mulmxBr -scalemxAr.
move: (e p) => u; rewrite !dot_linear (dotC v (K *m u)) dot_mulmx K_sym.
by move: (dot v _) (dot u (K *m v)) (dot u (K *m u)) => ? ? ?; ring.
Qed.

Lemma psd_diagonal K p : symmetric_psd K -> 0 <= K p p.
Proof. by case=> _ /(_ (e p)); rewrite quad_unit. Qed.

Lemma psd_zero_row K p j : symmetric_psd K -> K p p = 0 -> K p j = 0.
Proof.
move=> [K_sym K_psd] pivot0; apply/eqP/negPn/negP => entry_neq0.
have := K_psd (e j - ((K j j + 1) / (2 * K p j)) *: e p).
rewrite quad_shift // quad_unit -colE mxE pivot0.
move: (K j j) (K p j) entry_neq0 => a c c_neq0.
by rewrite [X in 0 <= X](_ : _ = -1) ?ler0N1 //; field.
Qed.

(** One step of Cholesky elimination. A zero pivot removes nothing, because
    division by 0 gives 0. *)
Definition eliminate K p := \matrix_(i, j) (K i j - (K p p)^-1 * K p i * K p j).

Lemma eliminate_psd K p : symmetric_psd K -> symmetric_psd (eliminate K p).
Proof.
move=> [K_sym K_psd]; split=> [|v].
  by apply/matrixP => i j; rewrite !mxE (symmetric_entry i j K_sym) mulrAC.
have -> : quad (eliminate K p) v = quad K v - (K p p)^-1 * (K *m v) p 0 ^+ 2.
  rewrite !quadE mxE expr2 mulr_suml mulr_sumr -sumrB; apply: eq_bigr => i _.
  rewrite !mulr_sumr -sumrB; apply: eq_bigr => j _; rewrite mxE.
  by name_unknowns; ring.
have [->|pivot] := eqVneq (K p p) 0; first by rewrite invr0 mul0r subr0.
have := K_psd (v - ((K *m v) p 0 / K p p) *: e p); rewrite quad_shift //.
move: (quad K v) ((K *m v) p 0) (K p p) pivot => a s c c_neq0.
by move/le_by_gap; apply; field.
Qed.

(** A semidefinite matrix is a sum of rank-one matrices with weights c >= 0. *)
Lemma psd_decomposition K : symmetric_psd K ->
  exists (c : nat -> R) (u : nat -> 'I_n -> R), (forall l, 0 <= c l) /\
    forall i j, K i j = \sum_(l < n) c l * u l i * u l j.
Proof.
suff partial k : (k <= n)%N -> symmetric_psd K ->
    (forall i j, (k <= i)%N -> K i j = 0) ->
    exists (c : nat -> R) (u : nat -> 'I_n -> R), (forall l, 0 <= c l) /\
      forall i j, K i j = \sum_(l < k) c l * u l i * u l j.
  by move=> K_psd; apply: partial => // i j; rewrite leqNgt ltn_ord.
elim: k => [|k IH] in K * => k_le K_psd zero_rows.
  by exists (fun=> 0), (fun _ _ => 0); split=> // i j; rewrite big_ord0 zero_rows.
pose p := Ordinal k_le.
have [i j|c [u [c_ge0 rest]]] := IH _ (ltnW k_le) (eliminate_psd p K_psd).
  rewrite mxE leq_eqVlt => /orP[/eqP at_pivot|beyond].
  - have -> : i = p by apply: val_inj.
    have [pivot0|pivot] := eqVneq (K p p) 0; last by rewrite mulVf // mul1r subrr.
    by rewrite (psd_zero_row j K_psd pivot0) mulr0 subrr.
  - by rewrite (symmetric_entry p i K_psd.1) !(zero_rows i) // mulr0 mul0r subrr.
exists (fun l => if l is l'.+1 then c l' else (K p p)^-1).
exists (fun l => if l is l'.+1 then u l' else K p).
split=> [[|l] //|i j]; first by rewrite invr_ge0 psd_diagonal.
by rewrite big_ord_recl /= -rest mxE addrC subrK.
Qed.

Lemma psd_sum K L : symmetric_psd K -> symmetric_psd L -> symmetric_psd (K + L).
Proof.
move=> [K_sym K_psd] [L_sym L_psd]; split; first by rewrite linearD /= K_sym L_sym.
by move=> v; rewrite /quad mulmxDl dotDr; apply: addr_ge0 (K_psd v) (L_psd v).
Qed.

(** Schur's product theorem. *)
Lemma psd_product K L : symmetric_psd K -> symmetric_psd L ->
  symmetric_psd (\matrix_(i, j) (K i j * L i j)).
Proof.
move=> K_psd [L_sym L_psd]; split=> [|v].
  apply/matrixP => i j.
  by rewrite !mxE (symmetric_entry i j K_psd.1) (symmetric_entry i j L_sym).
have [c [u [c_ge0 K_eq]]] := psd_decomposition K_psd.
suff -> : quad (\matrix_(i, j) (K i j * L i j)) v =
          \sum_(l < n) c l * quad L (\col_i (v i 0 * u l i)).
  by apply: sumr_ge0 => l _; rewrite mulr_ge0.
under [RHS]eq_bigr do rewrite quadE mulr_sumr.
rewrite quadE [RHS]exchange_big; apply: eq_bigr => i _ /=.
under [RHS]eq_bigr do rewrite mulr_sumr.
rewrite [RHS]exchange_big; apply: eq_bigr => j _ /=.
rewrite mxE K_eq mulr_suml mulr_sumr; apply: eq_bigr => l _; rewrite !mxE.
by name_unknowns; ring.
Qed.

Lemma quad_of_gram m (phi : 'I_n -> 'cV[R]_m) v :
  quad (gram phi) v = sqnorm (combination (fun i => v i 0) phi).
Proof.
by rewrite quadE sqnorm_combination; do 2!apply: eq_bigr => ? _; rewrite mxE.
Qed.

(** Theorem 13. A Gram matrix is symmetric and positive semidefinite. *)
Theorem gram_is_psd m (phi : 'I_n -> 'cV[R]_m) : symmetric_psd (gram phi).
Proof.
split=> [|v]; last by rewrite quad_of_gram sqnorm_ge0.
by apply/matrixP => i j; rewrite !mxE dotC.
Qed.

End Semidefinite.

Section Kernels.
Variables (R : realFieldType) (X : Type).
Implicit Types k : X -> X -> R.

(** Theorem 13. The inner product of any features is a kernel. *)
Theorem features_give_kernel m (phi : X -> 'cV[R]_m) :
  is_kernel (fun x x' => dot (phi x) (phi x')).
Proof. by move=> n x; apply: (gram_is_psd (fun i => phi (x i))). Qed.

(** Theorem 13. A sum of kernels is a kernel. *)
Theorem kernel_sum k k' :
  is_kernel k -> is_kernel k' -> is_kernel (fun x x' => k x x' + k' x x').
Proof.
move=> kernel kernel' n x; have := psd_sum (kernel n x) (kernel' n x).
by congr symmetric_psd; apply/matrixP => i j; rewrite !mxE.
Qed.

(** Theorem 13. A product of kernels is a kernel. *)
Theorem kernel_product k k' :
  is_kernel k -> is_kernel k' -> is_kernel (fun x x' => k x x' * k' x x').
Proof.
move=> kernel kernel' n x; have := psd_product (kernel n x) (kernel' n x).
by congr symmetric_psd; apply/matrixP => i j; rewrite !mxE.
Qed.

Lemma kernel_constant (c : R) : 0 <= c -> is_kernel (fun _ _ : X => c).
Proof.
move=> c_ge0 n x; split=> [|v]; first by apply/matrixP => i j; rewrite !mxE.
apply: (le_by_gap ((\sum_i v i 0) ^+ 2 * c)); first by rewrite mulr_ge0 ?sqr_ge0.
rewrite subr0 quadE expr2 !mulr_suml; apply: eq_bigr => i _.
by rewrite mulr_sumr mulr_suml; apply: eq_bigr => j _; rewrite mxE.
Qed.

End Kernels.

Section Quadratic.
Variables (R : realFieldType) (d : nat).
Implicit Types (x : 'cV[R]_d) (c r : R).

(** The products x_i x_j, then the r x_i, then c. *)
Definition quadratic_features r c x : 'cV[R]_(d * d + (d + 1)) :=
  col_mx (mxvec (x *m x^T))^T (col_mx (r *: x) c%:M).

Lemma quadratic_featuresE r c x x' : r ^+ 2 = 2 * c ->
  dot (quadratic_features r c x) (quadratic_features r c x') = (dot x x' + c) ^+ 2.
Proof.
move=> root; rewrite !dot_col_mx dot_scalar dotZl dotZr mulrA -expr2 root.
have -> : dot (mxvec (x *m x^T))^T (mxvec (x' *m x'^T))^T = dot x x' ^+ 2.
  rewrite expr2 /dot (reindex _ (curry_mxvec_bij d d)) big_distrlr pair_bigA /=.
  apply: eq_bigr => -[i j] _ /=.
  by rewrite !mxE !mxvecE !mxE !big_ord1 !mxE mulrACA.
by rewrite !mxE eqxx mulr1n; ring.
Qed.

(** Theorem 13. For c >= 0, (x.x' + c)^2 is a kernel. *)
Theorem quadratic_is_kernel c :
  0 <= c -> is_kernel (fun x x' => (dot x x' + c) ^+ 2).
Proof.
move=> c_ge0; have affine : is_kernel (fun x x' => dot x x' + c).
  exact: kernel_sum (features_give_kernel id) (kernel_constant c_ge0).
exact: (kernel_product affine affine).
Qed.

End Quadratic.

(** Explicit features need square roots, so here R is a real closed field,
    such as the reals. *)
Section SquareRoots.
Variable R : rcfType.

(** Theorem 13. A symmetric positive semidefinite matrix is a Gram matrix. *)
Theorem psd_is_gram n (K : 'M[R]_n) :
  symmetric_psd K -> exists phi : 'I_n -> 'cV[R]_n, K = gram phi.
Proof.
case/psd_decomposition => c [u [c_ge0 K_eq]].
exists (fun i => \col_l (Num.sqrt (c l) * u l i)); apply/matrixP => i j.
rewrite K_eq mxE; apply: eq_bigr => l _.
by rewrite !mxE mulrACA -expr2 sqr_sqrtr // mulrA.
Qed.

(** Theorem 13. For c >= 0, (x.x' + c)^2 is an inner product of d^2 + d + 1
    features. *)
Theorem quadratic_has_features d (c : R) : 0 <= c ->
  exists phi : 'cV[R]_d -> 'cV[R]_(d * d + (d + 1)),
    forall x x', dot (phi x) (phi x') = (dot x x' + c) ^+ 2.
Proof.
move=> c_ge0; exists (quadratic_features (Num.sqrt (2 * c)) c) => x x'.
by rewrite quadratic_featuresE // sqr_sqrtr // mulr_ge0 ?ler0n.
Qed.

End SquareRoots.

(** Training may use any features [phi] that have the kernel's inner products
    on the samples. The kernel's own features are [psi]. *)
Section Prediction.
Variables (R : realFieldType) (X : Type) (k : X -> X -> R) (n m l : nat) (bias : bool).
Variables (x : 'I_n -> X) (y alpha : 'I_n -> R).
Variables (phi : 'I_n -> 'cV[R]_m) (psi : 'I_n -> 'cV[R]_l).
Hypothesis y_labels : labels y.
Hypothesis phi_fits : forall i j, dot (phi i) (phi j) = k (x i) (x j).
Hypothesis psi_fits : forall i j, dot (psi i) (psi j) = k (x i) (x j).

Local Notation w_phi := (dual_weights phi y alpha).
Local Notation w_psi := (dual_weights psi y alpha).

(** [w] scores a new point by the kernel alone, whatever its features [p]. *)
Definition scores_by_kernel (w : 'cV[R]_l) := forall x_new p,
  (forall i, dot (psi i) p = k (x i) x_new) ->
  dot w p = \sum_i alpha i * y i * k (x i) x_new.

Lemma dot_weights r (z : 'I_n -> 'cV[R]_r) p :
  dot (dual_weights z y alpha) p = \sum_i alpha i * y i * dot (z i) p.
Proof. by rewrite dotC dot_combination; apply: eq_bigr => i _; rewrite dotZr mulrA dotC. Qed.

Lemma weights_score_by_kernel : scores_by_kernel w_psi.
Proof. by move=> x_new p fits; rewrite dot_weights; apply: eq_bigr => i _; rewrite fits. Qed.

Lemma same_margin b i : margin psi y w_psi b i = margin phi y w_phi b i.
Proof.
rewrite /margin !dot_weights; congr (_ * (_ + _)).
by apply: eq_bigr => j _; rewrite phi_fits psi_fits.
Qed.

Lemma same_dual a : dual_objective psi y a = dual_objective phi y a.
Proof.
by congr (_ - _ / 2); do 2!apply: eq_bigr => ? _; rewrite !mxE phi_fits psi_fits.
Qed.

(** Theorem 13. The multipliers and the bias found with phi give an optimum for
    psi, which predicts at a new point from the kernel alone. *)
Theorem kernel_prediction C w b : (forall i, 0 <= C i) ->
  soft_optimum bias phi y C w b -> dual_optimum bias phi y C alpha ->
  exists2 w', soft_optimum bias psi y C w' b & scores_by_kernel w'.
Proof.
move=> C_ge0 primal dual; exists w_psi; last exact: weights_score_by_kernel.
have [b_ok balance w_eq signs] := optimal_kkt y_labels C_ge0 primal dual.
apply: (proj1 (kkt_optimal (alpha := alpha) _)).
by split=> // i; rewrite same_margin -w_eq.
Qed.

(** Theorem 13. The same holds for the hard margin. *)
Theorem hard_kernel_prediction w b :
  hard_optimum bias phi y w b -> hard_dual_optimum bias phi y alpha ->
  exists2 w', hard_optimum bias psi y w' b & scores_by_kernel w'.
Proof.
move=> primal dual; exists w_psi; last exact: weights_score_by_kernel.
have [w_eq _] := hard_kinds_of_sample y_labels primal dual.
apply: (proj1 (hard_zero_gap_is_optimal _ dual.1 _)).
  by have [b_ok apart] := primal.1; split=> // i; rewrite same_margin -w_eq.
rewrite same_dual -(hard_optimal_gap y_labels primal dual) w_eq; congr (_ / 2).
by have := same_dual alpha; rewrite !dual_objectiveE => /addrI/oppr_inj/mulIf; apply;
  rewrite invr_eq0 gt_eqF ?two_gt0.
Qed.

End Prediction.

Section Representer.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m).
Variables (allowed : 'cV[R]_n -> R -> Prop) (loss : 'cV[R]_n -> R -> R).

Local Notation scores w := (\col_i dot w (phi i)).
Local Notation K := (gram phi).
Local Notation score_optimum := (score_optimum phi allowed loss).
Local Notation representer_optimum := (representer_optimum phi allowed loss).
Local Notation span beta := (combination (fun i => beta i ord0) phi).

(** Apply theorem 2 to the matrix whose columns are the phi_i. *)
Lemma project_on_span w : exists beta : 'cV[R]_n,
  scores (span beta) = scores w /\
  sqnorm w = sqnorm (span beta) + sqnorm (w - span beta).
Proof.
pose A := \matrix_(k, i) phi i k 0.
have scoresE v : scores v = A^T *m v.
  by apply/colP => i; rewrite !mxE dotC; apply: eq_bigr => k _; rewrite !mxE.
have spanE (beta : 'cV[R]_n) : span beta = A *m beta.
  apply/colP => k; rewrite summxE mxE.
  by apply: eq_bigr => i _; rewrite !mxE mulrC.
have projection : A *m (pinv A *m w) = pinv A^T *m (A^T *m w).
  have [_ _ AP _] := pseudo_inverse_exists A.
  by rewrite pinv_transpose [LHS]mulmxA -AP trmx_mul -mulmxA.
exists (pinv A *m w); rewrite !scoresE spanE projection; split.
- by apply: pinv_solves; exists w.
- by rewrite -weighted_normE; apply: norm_splits.
Qed.

Lemma scores_of_span (beta : 'cV[R]_n) : scores (span beta) = K *m beta.
Proof.
apply/colP => i; rewrite !mxE dotC dot_combination.
by apply: eq_bigr => j _; rewrite mxE mulrC.
Qed.

(** Theorem 14. Every minimiser is in the span of the phi_i. *)
Theorem representer w b :
  score_optimum w b -> exists beta : 'cV[R]_n, w = span beta.
Proof.
move=> [ok least]; have [beta [same_scores pythagoras]] := project_on_span w.
exists beta; apply/subr0_eq/sqnorm_le0; have := least (span beta, b).
by rewrite same_scores ler_add2r ler_half pythagoras ger_addl; apply.
Qed.

(** Theorem 14. So it is enough to solve for the coefficients, a problem in
    which the features appear only through their Gram matrix. *)
Theorem representer_form (beta : 'cV[R]_n) b :
  representer_optimum beta b <-> score_optimum (span beta) b.
Proof.
split=> -[ok least]; split.
- by rewrite scores_of_span.
- move=> [w b']; have [beta' [<- pythagoras]] := project_on_span w.
  rewrite !scores_of_span -quad_of_gram => /(least (beta', b')) /le_trans; apply.
  by rewrite ler_add2r ler_half quad_of_gram pythagoras ler_addl sqnorm_ge0.
- by rewrite -scores_of_span.
- move=> [beta' b']; rewrite -!scores_of_span !quad_of_gram.
  exact: (least (_, _)).
Qed.

End Representer.
