(** Theorems 1 to 4: a linear feature map only changes the norm that measures
    the margin. The result is due to Ashraf, Lucey and Chen (IEEE TPAMI, 2010). *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section PseudoInverse.
Variable R : realFieldType.

Lemma row_gram_invertible m d (F : 'M[R]_(m, d)) :
  row_free F -> F *m F^T \in unitmx.
Proof.
move=> F_free; rewrite -row_free_unit; apply: inj_row_free => v vFF0.
apply: (row_free_inj F_free); apply: trmx_inj; rewrite /= mul0mx trmx0.
apply: sqnorm_le0; rewrite /sqnorm dot_matrix trmxK trmx_mul mulmxA -(mulmxA v).
by rewrite vFF0 mul0mx mxE.
Qed.

Lemma column_gram_invertible m d (B : 'M[R]_(m, d)) :
  \rank B = d -> B^T *m B \in unitmx.
Proof.
move=> full; rewrite -{2}(trmxK B) row_gram_invertible //.
by rewrite /row_free mxrank_tr full.
Qed.

Lemma penrose_of_factors m r d (B : 'M[R]_(m, r)) (F : 'M[R]_(r, d)) B' F' :
  B' *m B = 1%:M -> F *m F' = 1%:M ->
  (B *m B')^T = B *m B' -> (F' *m F)^T = F' *m F -> penrose (B *m F) (F' *m B').
Proof.
move=> B'B FF' B_sym F_sym.
have AP : B *m F *m (F' *m B') = B *m B' by rewrite mulmxA -(mulmxA B) FF' mulmx1.
have PA : F' *m B' *m (B *m F) = F' *m F.
  by rewrite mulmxA -(mulmxA F') B'B mulmx1.
split; rewrite ?AP ?PA //.
- by rewrite mulmxA -(mulmxA B) B'B mulmx1.
- by rewrite mulmxA -(mulmxA F') FF' mulmx1.
Qed.

(** Theorem 1. Every matrix has a Moore-Penrose inverse. *)
Theorem pseudo_inverse_exists m d (A : 'M[R]_(m, d)) : penrose A (pinv A).
Proof.
rewrite -{1}(mulmx_base A) /pinv.
move: (col_base A) (row_base A) (col_base_full A) (row_base_free A).
move=> B F /eqP /column_gram_invertible BB /row_gram_invertible FF.
apply: penrose_of_factors.
- by rewrite -mulmxA mulVmx.
- by rewrite mulmxA mulmxV.
- by rewrite !trmx_mul trmx_inv trmx_mul trmxK mulmxA.
- by rewrite !trmx_mul trmx_inv trmx_mul trmxK mulmxA.
Qed.

(** Theorem 1. It has only one. *)
Theorem pseudo_inverse_unique m d (A : 'M[R]_(m, d)) P :
  penrose A P -> pinv A = P.
Proof.
move: (pinv A) (pseudo_inverse_exists A) => Q [AQA QAQ AQ QA] [APA PAP AP PA].
have same_left : A *m Q = A *m P.
  by rewrite -AQ -{1}APA -(mulmxA (A *m P)) trmx_mul AQ AP mulmxA AQA.
have same_right : Q *m A = P *m A.
  rewrite -QA -{1}APA -(mulmxA A) mulmxA trmx_mul QA PA.
  by rewrite -mulmxA (mulmxA A) AQA.
by rewrite -QAQ same_right -mulmxA same_left mulmxA.
Qed.

Lemma pinv_transpose m d (A : 'M[R]_(m, d)) : pinv A^T = (pinv A)^T.
Proof.
apply: pseudo_inverse_unique.
move: (pinv A) (pseudo_inverse_exists A) => P [APA PAP AP PA].
by split; rewrite -!trmx_mul ?mulmxA ?APA ?PAP ?PA ?AP.
Qed.

Lemma pinv_gram m d (A : 'M[R]_(m, d)) :
  pinv (A^T *m A) = (pinv A^T)^T *m pinv A^T.
Proof.
rewrite pinv_transpose trmxK; apply: pseudo_inverse_unique.
move: (pinv A) (pseudo_inverse_exists A) => P [APA PAP AP PA].
have right : P *m P^T *m (A^T *m A) = P *m A.
  by rewrite mulmxA -(mulmxA P) -trmx_mul AP mulmxA PAP.
have left : A^T *m A *m (P *m P^T) = P *m A.
  by rewrite -PA -right !trmx_mul !trmxK.
split; rewrite ?left ?right //.
- by rewrite -PA mulmxA -trmx_mul mulmxA APA.
- by rewrite mulmxA PAP.
Qed.

Lemma pinv_invertible d (M : 'M[R]_d) : M \in unitmx -> pinv M = invmx M.
Proof.
move=> M_unit; apply: pseudo_inverse_unique.
by split; rewrite ?mulmxV ?mulVmx ?mul1mx ?trmx1.
Qed.

(** Theorem 1. With a thin SVD A = U S V^T, the pseudo-inverse is V S^-1 U^T,
    and the weighted norm of z is the plain norm of S^-1 V^T z. *)
Theorem pseudo_inverse_by_svd m d r (U : 'M[R]_(m, r)) S (V : 'M[R]_(d, r)) :
  U^T *m U = 1%:M -> V^T *m V = 1%:M -> S \in unitmx -> S^T = S ->
  let A := U *m S *m V^T in
  pinv A = V *m invmx S *m U^T /\
  forall z, quad (pinv (A^T *m A)) z = sqnorm (invmx S *m V^T *m z).
Proof.
move=> UU VV S_unit S_sym A.
have formula : pinv A = V *m invmx S *m U^T.
  rewrite -mulmxA; apply/pseudo_inverse_unique/penrose_of_factors => //.
  - by rewrite mulmxA -(mulmxA _ _ U) UU mulmx1 mulVmx.
  - by rewrite mulmxA mulmxK // trmx_mul trmxK.
  - by rewrite trmx_mul trmxK.
split=> // z; rewrite pinv_gram quad_gram pinv_transpose formula.
rewrite !trmx_mul trmxK trmx_inv S_sym -(mulmxA U) -quad_gram UU.
by rewrite /quad mul1mx.
Qed.

End PseudoInverse.

Section Norms.
Variables (R : realFieldType) (m d : nat) (A : 'M[R]_(m, d)).

Lemma weighted_normE z : quad (pinv (A^T *m A)) z = sqnorm (pinv A^T *m z).
Proof. by rewrite pinv_gram quad_gram. Qed.

Lemma pinv_solves z : in_column_space A^T z -> A^T *m (pinv A^T *m z) = z.
Proof.
move: (pinv A^T) (pseudo_inverse_exists A^T) => P [APA _ _ _] [w ->].
by rewrite !mulmxA APA.
Qed.

(** Theorem 2. The norm of w splits into the weighted norm of z = A^T w and
    a remainder that z does not see. *)
Theorem norm_splits w z : z = A^T *m w ->
  sqnorm w = quad (pinv (A^T *m A)) z + sqnorm (w - pinv A^T *m z).
Proof.
move=> ->; rewrite weighted_normE sqnormB.
move: (pinv A^T) (pseudo_inverse_exists A^T) => P [_ PAP _ PA].
have -> : sqnorm (P *m (A^T *m w)) = dot w (P *m (A^T *m w)).
  by rewrite /sqnorm mulmxA dot_mulmx PA !mulmxA PAP.
by ring.
Qed.

(** Theorem 4. With full column rank, every z meets the subspace constraint,
    and the pseudo-inverse of A^T A is its inverse. *)
Theorem full_column_rank : \rank A = d ->
  [/\ forall z, in_column_space A^T z, A^T *m A \in unitmx
    & pinv (A^T *m A) = invmx (A^T *m A)].
Proof.
move=> /column_gram_invertible AA; split=> //; last exact: pinv_invertible.
by move=> z; exists (A *m invmx (A^T *m A) *m z); rewrite !mulmxA mulmxV ?mul1mx.
Qed.

(** Theorem 4. With full row rank, it is A^T (A A^T)^-2 A. *)
Theorem full_row_rank : \rank A = m ->
  A *m A^T \in unitmx /\
  pinv (A^T *m A) = A^T *m (invmx (A *m A^T) *m invmx (A *m A^T)) *m A.
Proof.
move=> /eqP /row_gram_invertible AA; split=> //.
have G_sym : (invmx (A *m A^T))^T = invmx (A *m A^T).
  by rewrite trmx_inv trmx_mul trmxK.
rewrite pinv_gram; suff -> : pinv A^T = invmx (A *m A^T) *m A.
  by rewrite trmx_mul G_sym !mulmxA.
have left : invmx (A *m A^T) *m A *m A^T = 1%:M by rewrite -mulmxA mulVmx.
apply: pseudo_inverse_unique; split.
- by rewrite -mulmxA left mulmx1.
- by rewrite left mul1mx.
- by rewrite !trmx_mul G_sym trmxK mulmxA.
- by rewrite left trmx1.
Qed.

End Norms.

Section Formulations.
Variables (R : realFieldType) (m d : nat) (A : 'M[R]_(m, d)).
Variables (allowed : 'cV[R]_d -> R -> Prop) (loss : 'cV[R]_d -> R -> R).

Local Notation primal := (primal_objective A loss).
Local Notation subspace := (subspace_objective A loss).

Lemma primal_splits w b : primal (w, b) =
  subspace (A^T *m w, b) + sqnorm (w - pinv A^T *m (A^T *m w)) / 2.
Proof. by rewrite /= (norm_splits (erefl (A^T *m w))) mulrDl addrAC. Qed.

Lemma subspace_le_primal w b : subspace (A^T *m w, b) <= primal (w, b).
Proof. by rewrite primal_splits ler_addl half_sqnorm_ge0. Qed.

Lemma push_forward w b : primal_feasible A allowed (w, b) ->
  subspace_feasible A allowed (A^T *m w, b).
Proof. by split=> //; exists w. Qed.

Lemma pull_back z b : subspace_feasible A allowed (z, b) ->
  primal_feasible A allowed (pinv A^T *m z, b) /\
  primal (pinv A^T *m z, b) = subspace (z, b).
Proof. by case=> z_in ok; rewrite /= pinv_solves // weighted_normE. Qed.

(** Theorem 3. The three problems have the same lower bounds, and so one value,
    whether or not it is attained. *)
Theorem one_value v :
  (lower_bound (primal_feasible A allowed) primal v <->
   lower_bound (constrained_feasible A allowed) (constrained_objective loss) v)
  /\
  (lower_bound (primal_feasible A allowed) primal v <->
   lower_bound (subspace_feasible A allowed) subspace v).
Proof.
split; split=> bound.
- by move=> [[w z] b] [-> ok]; apply: (bound (w, b)).
- by move=> [w b] ok; apply: (bound (w, A^T *m w, b)).
- by move=> [z b] /pull_back[ok <-]; apply: bound.
- by move=> [w b] /push_forward /bound /le_trans; apply; apply: subspace_le_primal.
Qed.

(** Theorem 3. The constrained minimisers are the primal ones, with z = A^T w. *)
Theorem constrained_is_primal w z b :
  constrained_optimum A allowed loss w z b <->
  z = A^T *m w /\ primal_optimum A allowed loss w b.
Proof.
split=> [[[-> ok] best]|[-> [ok best]]].
- by do 2!split=> //; apply/(one_value _).1.
- by split=> //; apply/(one_value _).1.
Qed.

(** Theorem 3. A primal minimiser w gives the subspace minimiser z = A^T w, of
    the same value, and w can be recovered from z. *)
Theorem primal_to_subspace w b : primal_optimum A allowed loss w b ->
  let z := A^T *m w in
  [/\ subspace_optimum A allowed loss z b, subspace (z, b) = primal (w, b)
    & w = pinv A^T *m z].
Proof.
move=> [/push_forward ok /(one_value _).2 best] z.
have same : subspace (z, b) = primal (w, b).
  by apply/le_anti; rewrite subspace_le_primal best.
split=> //; first by split=> //; rewrite same.
apply/subr0_eq/half_sqnorm_le0.
by rewrite -(ger_addl (subspace (z, b))) -primal_splits same.
Qed.

(** Theorem 3. A subspace minimiser z gives the primal minimiser
    w = pinv(A^T) z, of the same value, and z can be recovered from w. *)
Theorem subspace_to_primal z b : subspace_optimum A allowed loss z b ->
  let w := pinv A^T *m z in
  [/\ primal_optimum A allowed loss w b, primal (w, b) = subspace (z, b)
    & z = A^T *m w].
Proof.
move=> [feasible /(one_value _).2 best] w; have [ok same] := pull_back feasible.
split=> //; first by split=> //; rewrite same.
by rewrite pinv_solves //; case: feasible.
Qed.

(** Theorem 4. With full column rank the weighted-norm problem separates: its
    extra variable is 0, and what remains is the subspace problem. *)
Theorem weighted_norm_separates k z (a : 'cV[R]_k) b : \rank A = d ->
  weighted_norm_optimum A allowed loss z a b <->
  a = 0 /\ subspace_optimum A allowed loss z b.
Proof.
case/full_column_rank => vacuous _ inverse; rewrite /weighted_norm_optimum -inverse.
split=> [[ok best]|[-> [[_ ok] best]]].
- have a0 : a = 0.
    apply: half_sqnorm_le0.
    by have := best (z, 0, b) ok; rewrite ler_add2l sqnorm0 mul0r.
  do 2!split=> //; move=> [z' b'] [_ ok'].
  by have := best (z', 0, b') ok'; rewrite a0 ler_add2r.
- split=> // -[[z' a'] b'] ok'; apply: ler_add; first exact: (best (z', b')).
  by rewrite sqnorm0 mul0r half_sqnorm_ge0.
Qed.

Section NullSpace.
Variables (k : nat) (N : 'M[R]_(m, k)).
Hypothesis full : \rank A = d.
Hypothesis basis : null_basis A^T N.

(** Theorem 4. With full column rank, and N for the basis of the null space,
    each w is pinv(A^T) z + N a for exactly one z and a, and the weighted-norm
    objective of these is the primal objective of w. *)
Theorem weighted_norm_coordinates w z a :
  (w = pinv A^T *m z + N *m a <-> z = A^T *m w /\ a = N^T *m w) /\
  sqnorm (pinv A^T *m z + N *m a) = quad (invmx (A^T *m A)) z + sqnorm a.
Proof.
have [vacuous _ <-] := full_column_rank full; have [orthonormal null] := basis.
have unseen c : A^T *m (N *m c) = 0 :> 'cV_d by apply/null; exists c.
have apart (t : 'cV_d) : N^T *m (pinv A^T *m t) = 0.
  move: (pinv A^T) (pseudo_inverse_exists A^T) => P [_ PAP _ PA]; apply: sqnorm_le0.
  rewrite /sqnorm dot_mulmx trmxK -{1}PAP -(mulmxA (P *m _)) dot_mulmx PA.
  by rewrite -(mulmxA P) unseen mulmx0 dot0r.
have back t c : A^T *m (pinv A^T *m t + N *m c) = t :> 'cV_d.
  by rewrite mulmxDr unseen addr0 pinv_solves.
have rest (t : 'cV_d) c : N^T *m (pinv A^T *m t + N *m c) = c.
  by rewrite mulmxDr apart add0r mulmxA orthonormal mul1mx.
split; last first.
  rewrite (norm_splits (esym (back z a))) [_ + N *m a]addrC addrK -quad_gram.
  by rewrite orthonormal /quad mul1mx.
split=> [->|[-> ->]]; first by rewrite back rest.
have /null[c /(canRL (subrK _))] : A^T *m (w - pinv A^T *m (A^T *m w)) = 0.
  by rewrite mulmxBr pinv_solves // subrr.
by rewrite addrC; move: (A^T *m w) => t ->; rewrite rest.
Qed.

(** Theorem 4. So the two problems have the same minimisers. *)
Theorem weighted_norm_is_primal z a b :
  weighted_norm_optimum A allowed loss z a b <->
  primal_optimum A allowed loss (pinv A^T *m z + N *m a) b.
Proof.
have back t c : A^T *m (pinv A^T *m t + N *m c) = t :> 'cV_d.
  by have [[/(_ erefl)[<-]]] := weighted_norm_coordinates (pinv A^T *m t + N *m c) t c.
have same t c b' : primal (pinv A^T *m t + N *m c, b') =
    quad (invmx (A^T *m A)) t / 2 + loss t b' + sqnorm c / 2.
  by rewrite /= back (weighted_norm_coordinates 0 t c).2 mulrDl addrAC.
split=> -[ok best]; split.
- by rewrite /= back.
- move=> [w b'] ok'; have [[_ w_eq] _] := weighted_norm_coordinates w (A^T *m w) (N^T *m w).
  by rewrite w_eq // !same; apply: (best (_, _, _)).
- by rewrite /= back in ok.
- by move=> [[t c] b'] ok'; rewrite -!same; apply: best; rewrite /= back.
Qed.

End NullSpace.
End Formulations.

Section Consequences.
Variable R : realFieldType.

(** Theorem 3. With the hinge loss of the scores, the primal problem is the
    soft-margin SVM on the features A x_i. *)
Theorem primal_is_svm n m d (A : 'M[R]_(m, d)) bias x (y C : 'I_n -> R) w b :
  primal_optimum A (fun _ b => bias_allowed bias b)
                   (fun z b => \sum_i C i * hinge (margin x y z b i)) w b <->
  soft_optimum bias (fun i => A *m x i) y C w b.
Proof.
have same w' b' : soft_objective (fun i => A *m x i) y C w' b' =
    sqnorm w' / 2 + (\sum_i C i * hinge (margin x y (A^T *m w') b' i)).
  by congr (_ + _); apply: eq_bigr => i _; rewrite /margin dot_mulmx trmxK.
by split=> -[ok best]; split=> // -[w' b'] /(best (w', b')); rewrite /= !same.
Qed.

Lemma column_space_of_gram m d (A : 'M[R]_(m, d)) z :
  in_column_space A^T z <-> in_column_space (A^T *m A) z.
Proof.
split=> -[w ->]; last by exists (A *m w); rewrite mulmxA.
exists (pinv A *m w); have [APA _ AP _] := pseudo_inverse_exists A.
by rewrite mulmxA -(mulmxA A^T) -AP -trmx_mul APA.
Qed.

(** Theorem 3. Training sees A only through A^T A: a map B with the same
    product gives the same classifier z and the same value. *)
Theorem only_the_gram_matters m k d (A : 'M[R]_(m, d)) (B : 'M[R]_(k, d))
    allowed loss w b :
  A^T *m A = B^T *m B -> primal_optimum A allowed loss w b ->
  exists v, [/\ primal_optimum B allowed loss v b, B^T *m v = A^T *m w
              & primal_objective B loss (v, b) = primal_objective A loss (w, b)].
Proof.
move=> same_gram /primal_to_subspace[[[z_in ok] best] <- _].
have same_space z : in_column_space A^T z <-> in_column_space B^T z.
  by rewrite !column_space_of_gram same_gram.
have /subspace_to_primal[optimal value back] :
    subspace_optimum B allowed loss (A^T *m w) b.
  split=> [|[z' b'] [/same_space z'_in ok']]; first by split=> //; apply/same_space.
  by rewrite /= -same_gram; apply: (best (z', b')).
by exists (pinv B^T *m (A^T *m w)); split=> //; rewrite value /= same_gram.
Qed.

End Consequences.
