(** Theorem 21: weak duality for the variants of cvxsvm/formulations/variants.py.
    Each section defines its two problems first. As elsewhere, [C i] stands for
    C times the weight of sample [i]. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions ModelDefinitions Basics Duality Models.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Variants.
Variables (R : realFieldType) (n m : nat) (bias : bool).
Variables (phi : 'I_n -> 'cV[R]_m) (y C : 'I_n -> R).
Implicit Types (w v : 'cV[R]_m) (alpha beta : 'I_n -> R).

Local Notation margin := (margin phi y).
Local Notation weights := (dual_weights phi y).

(** * Steps that the variants share *)

Lemma zero_gap S T (primal : S -> Prop) (dual : T -> Prop) (P : S -> R) (D : T -> R) p d :
  (forall p d, primal p -> dual d -> D d <= P p) -> primal p -> dual d -> P p = D d ->
  minimiser primal P p /\ maximiser dual D d.
Proof.
by move=> weak p_ok d_ok same; split; split=> // ? ?; [rewrite same | rewrite -same]; apply: weak.
Qed.

(** The total hinge, when every margin is lowered by [t]. *)
Lemma hinges_ge w b t alpha : bias_allowed bias b -> dual_feasible bias y C alpha ->
  (1 + t) * (\sum_i alpha i) - dot w (weights alpha) <= \sum_i C i * hinge (margin w b i - t).
Proof.
move=> b_ok [alpha_ok box]; rewrite -(weighted_margins phi w b_ok alpha_ok) mulr_sumr -sumrB.
apply: ler_sum => i _; apply: le_by_gap (sample_gap_ge0 (margin w b i - t) (box i)) _.
by rewrite /sample_gap; ring.
Qed.

(** * The l1 SVM *)

Definition l1_objective w b := (\sum_j `|w j 0|) + (\sum_i C i * hinge (margin w b i)).
Definition l1_optimum w b :=
  minimiser (fun '(w, b) => bias_allowed bias b) (fun '(w, b) => l1_objective w b) (w, b).

Definition l1_dual_feasible alpha :=
  dual_feasible bias y C alpha /\ forall j, `|weights alpha j 0| <= 1.
Definition l1_dual_optimum := maximiser l1_dual_feasible (fun alpha => \sum_i alpha i).

Theorem l1_weak_duality w b alpha :
  bias_allowed bias b -> l1_dual_feasible alpha -> \sum_i alpha i <= l1_objective w b.
Proof.
move=> b_ok [feasible small]; have holder : dot w (weights alpha) <= \sum_j `|w j 0|.
  by apply: ler_sum => j _; rewrite (le_trans (ler_norm _)) // normrM ler_pimulr.
have := ler_add holder (hinges_ge w 0 b_ok feasible).
under [X in _ <= _ + X]eq_bigr do rewrite subr0.
by rewrite addr0 mul1r addrC subrK.
Qed.

Theorem l1_zero_gap w b alpha :
  bias_allowed bias b -> l1_dual_feasible alpha -> l1_objective w b = \sum_i alpha i ->
  l1_optimum w b /\ l1_dual_optimum alpha.
Proof. by move=> *; apply: zero_gap => // -[? ?] ?; apply: l1_weak_duality. Qed.

(** * The robust SVM

    The field may have no square roots, so the norms of w and of v = [weights
    alpha] are variables, which [is_norm] ties to their vectors. *)

Section Robust.
Variable radius : R.

Definition is_norm v (t : R) := 0 <= t /\ t ^+ 2 = sqnorm v.

Definition robust_feasible w (b : R) norm_w := bias_allowed bias b /\ is_norm w norm_w.
Definition robust_objective w b norm_w :=
  sqnorm w / 2 + (\sum_i C i * hinge (margin w b i - radius * norm_w)).
Definition robust_optimum w b norm_w :=
  minimiser (fun '(w, b, t) => robust_feasible w b t)
            (fun '(w, b, t) => robust_objective w b t) (w, b, norm_w).

Definition robust_dual_feasible alpha norm_v :=
  dual_feasible bias y C alpha /\ is_norm (weights alpha) norm_v.
Definition robust_dual_objective alpha norm_v :=
  (\sum_i alpha i) - positive_part (norm_v - radius * (\sum_i alpha i)) ^+ 2 / 2.
Definition robust_dual_optimum alpha norm_v :=
  maximiser (fun '(alpha, t) => robust_dual_feasible alpha t)
            (fun '(alpha, t) => robust_dual_objective alpha t) (alpha, norm_v).

Lemma dot_le_norms w v s t : is_norm w s -> is_norm v t -> dot w v <= s * t.
Proof.
move=> [s_ge0 s2] [t_ge0 t2]; apply: le_trans (ler_norm _) _.
rewrite -ler_sqr ?nnegrE ?mulr_ge0 // real_normK ?num_real //.
by rewrite exprMn s2 t2 cauchy_schwarz.
Qed.

Theorem robust_weak_duality w b norm_w alpha norm_v :
  robust_feasible w b norm_w -> robust_dual_feasible alpha norm_v ->
  robust_dual_objective alpha norm_v <= robust_objective w b norm_w.
Proof.
move=> [b_ok w_ok] [feasible v_ok]; have [norm_ge0 square] := w_ok.
rewrite /robust_dual_objective /robust_objective -square.
set excess := norm_v - _; set p := positive_part _.
have clipped : norm_w * excess <= norm_w * p by rewrite ler_wpmul2l // le_maxr lexx orbT.
have apart : 0 <= (norm_w - p) ^+ 2 / 2 by rewrite divr_ge0 ?sqr_ge0 ?ler0n.
have hinges := hinges_ge w (radius * norm_w) b_ok feasible.
apply: le_by_same_gap (ler_add (ler_add hinges (dot_le_norms w_ok v_ok)) (ler_add clipped apart)) _.
by clearbody p; rewrite /excess; name_unknowns; field.
Qed.

Theorem robust_zero_gap w b norm_w alpha norm_v :
  robust_feasible w b norm_w -> robust_dual_feasible alpha norm_v ->
  robust_objective w b norm_w = robust_dual_objective alpha norm_v ->
  robust_optimum w b norm_w /\ robust_dual_optimum alpha norm_v.
Proof. by move=> *; apply: zero_gap => // -[[? ?] ?] [? ?]; apply: robust_weak_duality. Qed.

End Robust.

(** * Nu-regression

    The sum of the costs is C times n. *)

Section NuRegression.
Variable nu : R.

Definition nu_svr_objective w b epsilon :=
  svr_objective phi y C epsilon w b + (\sum_i C i) * nu * epsilon.
Definition nu_svr_optimum w b epsilon :=
  minimiser (fun '(w, b, epsilon) => 0 <= epsilon)
            (fun '(w, b, epsilon) => nu_svr_objective w b epsilon) (w, b, epsilon).

Definition nu_svr_dual_feasible beta :=
  svr_dual_feasible C beta /\ \sum_i `|beta i| <= (\sum_i C i) * nu.
Definition nu_svr_dual_objective beta :=
  (\sum_i y i * beta i) - sqnorm (combination beta phi) / 2.
Definition nu_svr_dual_optimum := maximiser nu_svr_dual_feasible nu_svr_dual_objective.

Theorem nu_svr_weak_duality w b epsilon beta : 0 <= epsilon -> nu_svr_dual_feasible beta ->
  nu_svr_dual_objective beta <= nu_svr_objective w b epsilon.
Proof.
move=> epsilon_ge0 [feasible budget].
have fixed_tube : svr_dual_objective phi y epsilon beta <= svr_objective phi y C epsilon w b.
  by apply: svr_weak_duality => // i; apply: le_trans (feasible.2 i).
apply: le_by_same_gap (ler_add fixed_tube (ler_wpmul2l epsilon_ge0 budget)) _.
by rewrite /nu_svr_objective /nu_svr_dual_objective /svr_dual_objective; name_unknowns; ring.
Qed.

Theorem nu_svr_zero_gap w b epsilon beta : 0 <= epsilon -> nu_svr_dual_feasible beta ->
  nu_svr_objective w b epsilon = nu_svr_dual_objective beta ->
  nu_svr_optimum w b epsilon /\ nu_svr_dual_optimum beta.
Proof. by move=> *; apply: zero_gap => // -[[? ?] ?] ?; apply: nu_svr_weak_duality. Qed.

End NuRegression.

(** * Crammer and Singer's multiclass SVM

    Sample [i] is of the class [class_of i], and [W k] is the column of class [k]. *)

Section Multiclass.
Variables (classes : nat) (class_of : 'I_n -> 'I_classes).
Implicit Types (W : 'I_classes -> 'cV[R]_m) (b : 'I_classes -> R).
Implicit Types (Lambda : 'I_n -> 'I_classes -> R).

Definition one_hot i k : R := (k == class_of i)%:R.
Definition class_score W b i k := dot (W k) (phi i) + b k.

(** The maximum over the classes starts from one of its own terms. *)
Definition multiclass_hinge W b i :=
  let raised k := 1 - one_hot i k + class_score W b i k in
  \big[Num.max/raised (class_of i)]_k raised k - (\sum_k one_hot i k * class_score W b i k).

Definition multiclass_feasible b := forall k, bias_allowed bias (b k).
Definition multiclass_objective W b :=
  (\sum_k sqnorm (W k)) / 2 + (\sum_i C i * multiclass_hinge W b i).
Definition multiclass_optimum W b :=
  minimiser (fun '(W, b) => multiclass_feasible b) (fun '(W, b) => multiclass_objective W b) (W, b).

Definition coefficient Lambda k i := C i * one_hot i k - Lambda i k.
Definition multiclass_dual_feasible Lambda :=
  [/\ forall i k, 0 <= Lambda i k, forall i, \sum_k Lambda i k = C i
    & bias -> forall k, \sum_i coefficient Lambda k i = 0].
Definition multiclass_dual_objective Lambda :=
  (\sum_i \sum_k (1 - one_hot i k) * Lambda i k)
  - (\sum_k sqnorm (combination (coefficient Lambda k) phi)) / 2.
Definition multiclass_dual_optimum :=
  maximiser multiclass_dual_feasible multiclass_dual_objective.

Lemma term_le_max (f : 'I_classes -> R) start k : f k <= \big[Num.max/start]_l f l.
Proof.
elim: (index_enum _) (mem_index_enum k) => // l rest IH.
by rewrite inE big_cons le_maxr => /orP[/eqP->|/IH->]; rewrite ?lexx ?orbT.
Qed.

(** A maximum is at least any mean. *)
Lemma multiclass_hinge_ge W b Lambda i : multiclass_dual_feasible Lambda ->
  (\sum_k (1 - one_hot i k) * Lambda i k) - (\sum_k coefficient Lambda k i * class_score W b i k)
  <= C i * multiclass_hinge W b i.
Proof.
case=> Lambda_ge0 total _; rewrite mulrBr -{1}total mulr_suml mulr_sumr -!sumrB.
apply: ler_sum => k _; set raised := fun l => 1 - one_hot i l + class_score W b i l.
apply: le_by_same_gap (ler_wpmul2l (Lambda_ge0 i k) (term_le_max raised (raised (class_of i)) k)) _.
by rewrite /coefficient /raised; name_unknowns; ring.
Qed.

Lemma weighted_scores W b Lambda k : multiclass_feasible b -> multiclass_dual_feasible Lambda ->
  \sum_i coefficient Lambda k i * class_score W b i k
  = dot (W k) (combination (coefficient Lambda k) phi).
Proof.
move=> /(_ k) b_ok [_ _ balance]; under eq_bigr do rewrite mulrDr.
rewrite big_split /= -mulr_suml dot_combination.
by case: bias b_ok balance => [_ ->|-> // _]; rewrite ?mul0r ?mulr0 ?addr0.
Qed.

Theorem multiclass_weak_duality W b Lambda :
  multiclass_feasible b -> multiclass_dual_feasible Lambda ->
  multiclass_dual_objective Lambda <= multiclass_objective W b.
Proof.
move=> b_ok feasible; pose V k := combination (coefficient Lambda k) phi.
have hinges : (\sum_i \sum_k (1 - one_hot i k) * Lambda i k) - (\sum_k dot (W k) (V k))
              <= \sum_i C i * multiclass_hinge W b i.
  under [X in _ - X]eq_bigr => k _ do rewrite -(weighted_scores W k b_ok feasible).
  rewrite [X in _ - X]exchange_big -sumrB.
  by apply: ler_sum => i _; apply: multiclass_hinge_ge.
have apart : 0 <= (\sum_k sqnorm (W k - V k)) / 2.
  by rewrite mulr_suml sumr_ge0 // => k _; apply: half_sqnorm_ge0.
apply: le_by_same_gap (ler_add hinges apart) _.
under [X in _ = _ + X / 2 - _]eq_bigr do rewrite sqnormB.
rewrite [X in _ = _ + X / 2 - _]big_split /= sumrB -mulr_sumr.
by rewrite /multiclass_objective /multiclass_dual_objective /V; name_unknowns; field.
Qed.

Theorem multiclass_zero_gap W b Lambda :
  multiclass_feasible b -> multiclass_dual_feasible Lambda ->
  multiclass_objective W b = multiclass_dual_objective Lambda ->
  multiclass_optimum W b /\ multiclass_dual_optimum Lambda.
Proof. by move=> *; apply: zero_gap => // -[? ?] ?; apply: multiclass_weak_duality. Qed.

End Multiclass.
End Variants.
