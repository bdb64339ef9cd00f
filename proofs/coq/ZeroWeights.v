(** Theorems 8 and 9 for the hard margin when some samples have the weight 0. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics Duality.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section ZeroWeights.
Variables (R : realFieldType) (n m : nat) (bias : bool).
Variables (phi : 'I_n -> 'cV[R]_m) (y : 'I_n -> R) (present : pred 'I_n).
Implicit Types (w : 'cV[R]_m) (b : R) (alpha : 'I_n -> R).

Local Notation margin := (margin phi y).
Local Notation weights := (dual_weights phi y).
Local Notation D := (dual_objective phi y).
Local Notation feasible := (kept_feasible bias phi y present).
Local Notation optimum := (kept_optimum bias phi y present).
Local Notation dual_feasible := (kept_dual_feasible bias y present).
Local Notation dual_optimum := (kept_dual_optimum bias phi y present).

Definition kept_kkt w b alpha :=
  [/\ feasible w b, dual_feasible alpha, w = weights alpha
    & forall i, 0 < alpha i -> margin w b i = 1].

Lemma kept_term_ge0 w b alpha : feasible w b -> dual_feasible alpha ->
  forall i, 0 <= alpha i * (margin w b i - 1).
Proof.
move=> [_ apart] [[_ alpha_ge0] absent] i.
have [/apart beyond|/absent->] := boolP (present i); last by rewrite mul0r.
by rewrite mulr_ge0 ?subr_ge0.
Qed.

Lemma kept_distance_le_gap w b alpha : feasible w b -> dual_feasible alpha ->
  sqnorm (w - weights alpha) / 2 <= sqnorm w / 2 - D alpha.
Proof.
move=> primal dual; rewrite (hard_gap _ _ primal.1 dual.1.1) ler_addl.
by apply: sumr_ge0 => i _; apply: kept_term_ge0.
Qed.

Lemma kept_zero_gap_is_optimal w b alpha : feasible w b -> dual_feasible alpha ->
  sqnorm w / 2 = D alpha -> optimum w b /\ dual_optimum alpha.
Proof.
have weak w' b' alpha' : feasible w' b' -> dual_feasible alpha' -> D alpha' <= sqnorm w' / 2.
  move=> primal dual; rewrite -subr_ge0.
  exact: le_trans (half_sqnorm_ge0 _) (kept_distance_le_gap primal dual).
move=> primal dual gap0; split; split=> //.
- by move=> [w' b'] primal'; rewrite gap0; apply: weak primal' dual.
- by move=> alpha' dual'; rewrite -gap0; apply: weak primal dual'.
Qed.

Lemma kept_kkt_zero_gap w b alpha : kept_kkt w b alpha -> sqnorm w / 2 = D alpha.
Proof.
move=> [primal [[balance alpha_ge0] _] w_eq on]; apply: subr0_eq.
rewrite (hard_gap _ _ primal.1 balance) -w_eq subrr sqnorm0 mul0r add0r.
apply: big1 => i _; have := alpha_ge0 i; rewrite le0r.
by case/orP=> [/eqP->|/on->]; rewrite ?mul0r // subrr mulr0.
Qed.

Hypothesis y_labels : labels y.

(** Solve the problem of the present samples, and give the others alpha = 0. *)
Lemma kept_kkt_exists w0 b0 : feasible w0 b0 -> exists w b alpha, kept_kkt w b alpha.
Proof.
move=> [b0_ok apart0]; pose row : 'I_#|present| -> 'I_n := enum_val.
have labels' : labels (y \o row) by move=> j; apply: y_labels.
have [|w [b [a [primal dual _]]]] := @hard_strong_duality _ _ _ bias (phi \o row) _ labels'.
  by apply/separableP; exists w0, b0; split=> // j; apply: apart0 (enum_valP j).
have [w_eq kinds] := hard_kinds_of_sample labels' primal dual.
pose alpha i := \sum_(j | row j == i) a j.
have spread (V : lmodType R) (f : 'I_n -> V) :
    \sum_i alpha i *: f i = \sum_j a j *: f (row j).
  rewrite [RHS](partition_big row predT) //; apply: eq_bigr => i _.
  by rewrite scaler_suml; apply: eq_bigr => j /eqP ->.
exists w, b, alpha; split.
- split=> [|i kept]; first exact: primal.1.1.
  by rewrite -(enum_rankK_in kept kept); apply: primal.1.2.
- split=> [|i absent]; last first.
    by apply: big1 => j /eqP at_i; case/negP: absent; rewrite -at_i; apply: (enum_valP j).
  split=> [/dual.1.1 total|i]; last by apply: sumr_ge0 => j _; apply: dual.1.2.
  under eq_bigr do rewrite mulrC.
  by rewrite (spread [lmodType R of R^o]) -[RHS]total; apply: eq_bigr => j _; rewrite mulrC.
- by rewrite w_eq [RHS]spread.
- move=> i; have [j /eqP at_i|none] := pickP (fun j => row j == i); last first.
    by rewrite /alpha big_pred0 ?ltxx.
  rewrite /alpha -at_i (big_pred1 j) => [|l]; first exact: (kinds j).2.
  exact: (inj_eq enum_val_inj).
Qed.

(** Theorem 8, with weights of 0. If the present samples are separable, both
    problems have an optimum, and the two values are equal. *)
Theorem kept_strong_duality w0 b0 : feasible w0 b0 ->
  exists w b alpha, [/\ optimum w b, dual_optimum alpha & sqnorm w / 2 = D alpha].
Proof.
case/kept_kkt_exists => w [b [alpha conditions]]; exists w, b, alpha.
have gap0 := kept_kkt_zero_gap conditions; have [primal dual _ _] := conditions.
by have [] := kept_zero_gap_is_optimal primal dual gap0.
Qed.

(** Theorem 9, with weights of 0. A pair is optimal exactly when it meets the
    conditions, which ask nothing of the margin of an absent sample. *)
Theorem hard_kkt_conditions w b alpha :
  optimum w b /\ dual_optimum alpha <->
  [/\ feasible w b, dual_feasible alpha, w = weights alpha
    & forall i, 0 < alpha i -> margin w b i = 1].
Proof.
split=> [[[primal least] [dual greatest]]|conditions]; last first.
  have [primal dual _ _] := conditions.
  exact: kept_zero_gap_is_optimal (kept_kkt_zero_gap conditions).
have gap_le0 : sqnorm w / 2 - D alpha <= 0.
  have [w' [b' [alpha' [[primal' _] [dual' _] gap0]]]] := kept_strong_duality primal.
  by rewrite subr_le0 (le_trans (least (w', b') primal')) // gap0 greatest.
split=> // [|i /lt0r_neq0 support].
  exact/subr0_eq/half_sqnorm_le0/(le_trans (kept_distance_le_gap primal dual)).
apply/subr0_eq/(mulfI support); rewrite mulr0.
apply: (terms_eq0 (kept_term_ge0 primal dual)); apply: le_trans gap_le0.
by rewrite (hard_gap _ _ primal.1 dual.1.1) ler_addr half_sqnorm_ge0.
Qed.

End ZeroWeights.
