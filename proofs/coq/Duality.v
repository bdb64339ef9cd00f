(** Theorems 7 to 9: weak duality, strong duality and the kinds of sample, for
    the soft and the hard margin. The flag [bias] covers the problems with and
    without a bias at once. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics QuadraticProgram.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section OneSample.
Variable R : realFieldType.
Implicit Types c a t : R.

(** The share of the duality gap of a sample with cost c, multiplier a and
    margin t. *)
Definition sample_gap c a t := c * hinge t + a * (t - 1).

Lemma sample_gap_flat c a t : 1 <= t -> sample_gap c a t = a * (t - 1).
Proof. by move=> t_ge1; rewrite /sample_gap hinge_flat //; ring. Qed.

Lemma sample_gap_sloped c a t : t <= 1 -> sample_gap c a t = (c - a) * (1 - t).
Proof. by move=> t_le1; rewrite /sample_gap hinge_sloped //; ring. Qed.

Lemma sample_gap_ge0 c a t : 0 <= a <= c -> 0 <= sample_gap c a t.
Proof.
case/andP=> a_ge0 a_le; case/orP: (le_total 1 t) => side.
- by rewrite sample_gap_flat // mulr_ge0 ?subr_ge0.
- by rewrite sample_gap_sloped // mulr_ge0 ?subr_ge0.
Qed.

Lemma settled_sample_gap c a t : settled c a (t - 1) -> sample_gap c a t = 0.
Proof.
move=> s; have [box _ _] := s; have /andP[a_ge0 a_le] := box.
have c_ge0 := le_trans a_ge0 a_le.
apply/le_anti; rewrite sample_gap_ge0 // andbT; case/orP: (le_total 1 t) => side.
- have /(settled_uphill s) : 0 <= (0 : R) <= c by rewrite lexx.
  by rewrite sample_gap_flat //; move/le_by_gap; apply; ring.
- have /(settled_uphill s) : 0 <= c <= c by rewrite lexx c_ge0.
  by rewrite sample_gap_sloped //; move/le_by_gap; apply; ring.
Qed.

Lemma sample_gap_settled c a t :
  0 <= a <= c -> sample_gap c a t = 0 -> settled c a (t - 1).
Proof.
move=> box gap0; split=> // [a_lt|a_gt0]; rewrite leNgt; apply/negP.
- rewrite subr_lt0 => t_lt1; move/eqP: gap0.
  by rewrite sample_gap_sloped ?ltW // gt_eqF // mulr_gt0 ?subr_gt0.
- rewrite subr_gt0 => t_gt1; move/eqP: gap0.
  by rewrite sample_gap_flat ?ltW // gt_eqF // mulr_gt0 ?subr_gt0.
Qed.

End OneSample.

Section Duality.
Variables (R : realFieldType) (n m : nat) (bias : bool).
Variables (phi : 'I_n -> 'cV[R]_m) (y : 'I_n -> R).
Implicit Types (w : 'cV[R]_m) (b : R) (alpha C : 'I_n -> R).

Local Notation margin := (margin phi y).
Local Notation weights := (dual_weights phi y).
Local Notation P := (soft_objective phi y).
Local Notation D := (dual_objective phi y).

Lemma label_neq0 i : labels y -> y i != 0.
Proof. by move/(_ i) => [] ->; rewrite ?oppr_eq0 oner_eq0. Qed.

Lemma dual_objectiveE alpha :
  D alpha = (\sum_i alpha i) - sqnorm (weights alpha) / 2.
Proof.
rewrite sqnorm_combination; congr (_ - _ / 2).
by do 2!apply: eq_bigr => ? _; rewrite mxE dotZl dotZr; ring.
Qed.

Lemma weighted_margins w b alpha : bias_allowed bias b -> balanced bias y alpha ->
  \sum_i alpha i * margin w b i = dot w (weights alpha).
Proof.
move=> b_ok alpha_ok; have no_bias_term : (\sum_i y i * alpha i) * b = 0.
  by case: bias b_ok alpha_ok => [_ ->|-> // _]; rewrite ?mul0r ?mulr0.
rewrite -[RHS]addr0 -[X in _ = _ + X]no_bias_term dot_combination mulr_suml.
rewrite -big_split; apply: eq_bigr => i _.
by rewrite /Definitions.margin dotZr /=; ring.
Qed.

Lemma hard_gap w b alpha : bias_allowed bias b -> balanced bias y alpha ->
  sqnorm w / 2 - D alpha =
  sqnorm (w - weights alpha) / 2 + (\sum_i alpha i * (margin w b i - 1)).
Proof.
move=> b_ok alpha_ok; under eq_bigr do rewrite mulrBr mulr1.
by rewrite sumrB weighted_margins // dual_objectiveE sqnormB; name_unknowns; field.
Qed.

Lemma soft_gap C w b alpha : bias_allowed bias b -> balanced bias y alpha ->
  P C w b - D alpha = sqnorm (w - weights alpha) / 2
                      + (\sum_i sample_gap (C i) (alpha i) (margin w b i)).
Proof.
move=> b_ok alpha_ok; rewrite /soft_objective addrAC (hard_gap w b_ok alpha_ok).
by rewrite /sample_gap big_split /=; name_unknowns; ring.
Qed.

(** * The soft margin *)

Section SoftMargin.
Variable C : 'I_n -> R.

Local Notation soft_optimum := (soft_optimum bias phi y C).
Local Notation dual_feasible := (dual_feasible bias y C).
Local Notation dual_optimum := (dual_optimum bias phi y C).

Lemma distance_le_gap w b alpha : bias_allowed bias b -> dual_feasible alpha ->
  sqnorm (w - weights alpha) / 2 <= P C w b - D alpha.
Proof.
move=> b_ok [alpha_ok box]; rewrite soft_gap // ler_addl.
by apply: sumr_ge0 => i _; apply: sample_gap_ge0.
Qed.

(** Theorem 7. No dual value exceeds a primal value. *)
Theorem weak_duality w b alpha :
  bias_allowed bias b -> dual_feasible alpha -> D alpha <= P C w b.
Proof.
move=> b_ok feasible; rewrite -subr_ge0.
exact: le_trans (half_sqnorm_ge0 _) (distance_le_gap w b_ok feasible).
Qed.

(** Theorem 7. A zero gap proves both points optimal. *)
Theorem zero_gap_is_optimal w b alpha :
  bias_allowed bias b -> dual_feasible alpha -> P C w b = D alpha ->
  soft_optimum w b /\ dual_optimum alpha.
Proof.
move=> b_ok feasible gap0; split; split=> //.
- by move=> [w' b'] b'_ok; rewrite gap0; apply: weak_duality.
- by move=> alpha' feasible'; rewrite -gap0; apply: weak_duality.
Qed.

(** The Karush-Kuhn-Tucker conditions. *)
Definition kkt w b alpha :=
  [/\ bias_allowed bias b, balanced bias y alpha, w = weights alpha
    & forall i, settled (C i) (alpha i) (margin w b i - 1)].

Lemma kkt_zero_gap w b alpha : kkt w b alpha ->
  [/\ bias_allowed bias b, dual_feasible alpha & P C w b = D alpha].
Proof.
move=> [b_ok alpha_ok w_eq signs]; split=> //.
  by split=> // i; case: (signs i).
apply: subr0_eq; rewrite soft_gap // -w_eq subrr sqnorm0 mul0r add0r.
by apply: big1 => i _; apply: settled_sample_gap.
Qed.

Lemma kkt_optimal w b alpha :
  kkt w b alpha -> soft_optimum w b /\ dual_optimum alpha.
Proof. by case/kkt_zero_gap; apply: zero_gap_is_optimal. Qed.

Lemma zero_gap_kkt w b alpha :
  bias_allowed bias b -> dual_feasible alpha -> P C w b <= D alpha ->
  kkt w b alpha.
Proof.
rewrite -subr_le0 => b_ok feasible gap_le0; have [alpha_ok box] := feasible.
split=> // [|i].
  exact/subr0_eq/half_sqnorm_le0/(le_trans (distance_le_gap w b_ok feasible)).
apply: sample_gap_settled => //; move: i; apply: terms_eq0 => [i|].
  exact: sample_gap_ge0.
by apply: le_trans gap_le0; rewrite soft_gap // ler_addr half_sqnorm_ge0.
Qed.

Hypothesis y_labels : labels y.
Hypothesis C_ge0 : forall i, 0 <= C i.

Lemma kkt_exists : exists w b alpha, kkt w b alpha.
Proof using y_labels C_ge0.
pose z i := y i *: phi i.
have slopeE alpha b i :
    margin (weights alpha) b i - 1 = slope z (fun=> -1) alpha i + y i * b.
  by rewrite /slope dotZl dotC /Definitions.margin -/(weights alpha); ring.
rewrite /kkt /bias_allowed /balanced; case: bias.
- have zero_in_box i : 0 <= (0 : R) <= C i by rewrite lexx C_ge0.
  have [alpha [b [total signs]]] := equation_program z (fun=> -1) y zero_in_box.
  exists (weights alpha), b, alpha; split=> // [_|i]; last by rewrite slopeE.
  by rewrite total big1 // => i _; rewrite mulr0.
- have [alpha signs] := box_program z (fun=> -1) C_ge0.
  by exists (weights alpha), 0, alpha; split=> // i; rewrite slopeE mulr0 addr0.
Qed.

(** Theorem 8. Both problems have an optimum, and the two values are equal. *)
Theorem strong_duality :
  exists w b alpha, [/\ soft_optimum w b, dual_optimum alpha & P C w b = D alpha].
Proof.
have [w [b [alpha conditions]]] := kkt_exists; exists w, b, alpha.
by have [? ?] := kkt_optimal conditions; have [_ _ ?] := kkt_zero_gap conditions.
Qed.

Lemma optimal_kkt w b alpha :
  soft_optimum w b -> dual_optimum alpha -> kkt w b alpha.
Proof.
move=> [b_ok least] [feasible greatest]; apply: zero_gap_kkt => //.
have [w' [b' [alpha' [[b'_ok _] [feasible' _] gap0]]]] := strong_duality.
by apply: le_trans (least (w', b') b'_ok) _; rewrite gap0; apply: greatest.
Qed.

(** Theorem 7. The gap at any feasible pair bounds the distance from w to the
    optimal weights. *)
Theorem gap_bounds_distance w b alpha w_opt b_opt :
  bias_allowed bias b -> dual_feasible alpha -> soft_optimum w_opt b_opt ->
  sqnorm (w - w_opt) / 2 <= P C w b - D alpha.
Proof.
move=> b_ok feasible optimal.
have [_ [_ [alpha' [_ optimal' _]]]] := strong_duality.
have [_ _ -> _] := optimal_kkt optimal optimal'.
have [feasible' greatest] := optimal'.
apply: le_trans (distance_le_gap w b_ok feasible') _.
by rewrite ler_add2l ler_opp2 greatest.
Qed.

(** Theorem 9. Every dual optimum gives the weights of every primal optimum,
    and says on which side of the margin each sample of positive cost lies. *)
Theorem kinds_of_sample w b alpha : soft_optimum w b -> dual_optimum alpha ->
  w = weights alpha /\
  forall i, 0 < C i -> [/\ alpha i = 0 -> 1 <= margin w b i,
                           0 < alpha i < C i -> margin w b i = 1
                         & alpha i = C i -> margin w b i <= 1].
Proof.
move=> primal dual; have [_ _ w_eq signs] := optimal_kkt primal dual.
split=> // i C_gt0; have [_] := signs i; rewrite subr_ge0 subr_le0 => below above.
split=> [alpha0|/andP[/above le1 /below ge1]|alphaC].
- by rewrite below ?alpha0.
- by apply/le_anti; rewrite le1 ge1.
- by rewrite above ?alphaC.
Qed.

End SoftMargin.

(** * The hard margin *)

Local Notation hard_feasible := (hard_feasible bias phi y).
Local Notation hard_optimum := (hard_optimum bias phi y).
Local Notation hard_dual_feasible := (hard_dual_feasible bias y).
Local Notation hard_dual_optimum := (hard_dual_optimum bias phi y).

Lemma marginZ t w b i : margin (t *: w) (t * b) i = t * margin w b i.
Proof. by rewrite /Definitions.margin dotZl; ring. Qed.

Lemma bias_allowedZ t b : bias_allowed bias b -> bias_allowed bias (t * b).
Proof. by move=> b_ok /b_ok ->; rewrite mulr0. Qed.

Lemma support_vector_exists alpha :
  (forall i, 0 <= alpha i) -> weights alpha != 0 -> exists i, 0 < alpha i.
Proof.
move=> alpha_ge0 /eqP w_neq0.
have [i support|none] := pickP (fun i => 0 < alpha i); first by exists i.
case: w_neq0; apply: big1 => i _.
by have := alpha_ge0 i; rewrite le0r none orbF => /eqP ->; rewrite scale0r.
Qed.

Lemma separableP : separable bias phi y <-> exists w b, hard_feasible w b.
Proof.
split=> -[w [b [b_ok apart]]]; last first.
  by exists w, b; split=> // i; apply: lt_le_trans ltr01 _.
pose t := \sum_i (margin w b i)^-1.
exists (t *: w), (t * b); split=> [|i]; first exact: bias_allowedZ.
rewrite marginZ -ler_pdivr_mulr // mul1r.
by apply: (term_le_sum (f := fun i => (margin w b i)^-1)) => j; rewrite invr_ge0 ltW.
Qed.

Lemma feasible_objective C w b : hard_feasible w b -> P C w b = sqnorm w / 2.
Proof.
move=> [_ apart]; rewrite /soft_objective big1 ?addr0 // => i _.
by rewrite hinge_flat ?mulr0.
Qed.

(** A hard-margin multiplier is a soft-margin one for the costs C = alpha. *)
Lemma own_costs alpha :
  hard_dual_feasible alpha -> dual_feasible bias y alpha alpha.
Proof. by case=> ok alpha_ge0; split=> // i; rewrite alpha_ge0 lexx. Qed.

Lemma hard_distance_le_gap w b alpha :
  hard_feasible w b -> hard_dual_feasible alpha ->
  sqnorm (w - weights alpha) / 2 <= sqnorm w / 2 - D alpha.
Proof.
move=> feasible /own_costs dual; rewrite -(feasible_objective alpha feasible).
exact: distance_le_gap feasible.1 dual.
Qed.

(** Theorem 7, hard margin. No dual value exceeds a primal value. *)
Theorem hard_weak_duality w b alpha :
  hard_feasible w b -> hard_dual_feasible alpha -> D alpha <= sqnorm w / 2.
Proof.
move=> primal dual; rewrite -subr_ge0.
exact: le_trans (half_sqnorm_ge0 _) (hard_distance_le_gap primal dual).
Qed.

(** Theorem 7, hard margin. A zero gap proves both points optimal. *)
Theorem hard_zero_gap_is_optimal w b alpha :
  hard_feasible w b -> hard_dual_feasible alpha -> sqnorm w / 2 = D alpha ->
  hard_optimum w b /\ hard_dual_optimum alpha.
Proof.
move=> primal dual gap0; split; split=> //.
- by move=> [w' b'] primal'; rewrite gap0; apply: hard_weak_duality primal' dual.
- by move=> alpha' dual'; rewrite -gap0; apply: hard_weak_duality primal dual'.
Qed.

Hypothesis y_labels : labels y.

(** Theorem 8, hard margin. On separable data both problems have an optimum,
    and the two values are equal. *)
Theorem hard_strong_duality : separable bias phi y ->
  exists w b alpha,
    [/\ hard_optimum w b, hard_dual_optimum alpha & sqnorm w / 2 = D alpha].
Proof.
(* Solve the soft margin with a cost that no multiplier can reach. *)
case/separableP => w0 [b0 feasible0]; pose C (i : 'I_n) := sqnorm w0 + 1.
have C_ge0 i : 0 <= C i := addr_ge0 (sqnorm_ge0 w0) ler01.
have [w [b [alpha conditions]]] := kkt_exists y_labels C_ge0.
have [b_ok dual gap0] := kkt_zero_gap conditions.
have [_ alpha_ok w_eq signs] := conditions.
have alpha_ge0 i : 0 <= alpha i by have /andP[] := dual.2 i.
have D_le : D alpha <= sqnorm w0 / 2 by apply: hard_weak_duality feasible0 _.
have w_le : sqnorm w / 2 <= D alpha.
  by rewrite -gap0 ler_addl sumr_ge0 // => i _; rewrite mulr_ge0 ?hinge_ge0.
have total_le : \sum_i alpha i <= sqnorm w0.
  apply: le_by_same_gap (ler_add D_le (le_trans w_le D_le)) _.
  by rewrite dual_objectiveE -w_eq; name_unknowns; field.
have primal : hard_feasible w b.
  split=> // i; rewrite -subr_ge0; have [_ below _] := signs i; apply: below.
  exact: ltr_spaddr ltr01 (le_trans (term_le_sum i alpha_ge0) total_le).
rewrite (feasible_objective _ primal) in gap0; exists w, b, alpha.
by have [] := hard_zero_gap_is_optimal primal (conj alpha_ok alpha_ge0) gap0.
Qed.

Lemma hard_optimum_has_dual w b :
  hard_optimum w b -> exists alpha, hard_dual_optimum alpha.
Proof.
case=> primal _; have [|_ [_ [alpha [_ ? _]]]] := hard_strong_duality.
  by apply/separableP; exists w, b.
by exists alpha.
Qed.

Lemma hard_optimal_gap w b alpha :
  hard_optimum w b -> hard_dual_optimum alpha -> sqnorm w / 2 = D alpha.
Proof.
move=> [primal least] [dual greatest].
have [|w' [b' [alpha' [[primal' _] [dual' _] gap0]]]] := hard_strong_duality.
  by apply/separableP; exists w, b.
apply/le_anti; rewrite (hard_weak_duality primal dual) andbT.
by apply: le_trans (least (w', b') primal') _; rewrite gap0; apply: greatest.
Qed.

(** Theorem 9, hard margin. Every dual optimum gives the optimal weights, and a
    sample with a positive multiplier lies on the margin. *)
Theorem hard_kinds_of_sample w b alpha :
  hard_optimum w b -> hard_dual_optimum alpha ->
  w = weights alpha /\
  forall i, 1 <= margin w b i /\ (0 < alpha i -> margin w b i = 1).
Proof.
move=> primal dual; have [[b_ok apart] _] := primal.
have [_ _ w_eq signs] : kkt alpha w b alpha.
  apply: zero_gap_kkt b_ok (own_costs dual.1) _.
  by rewrite (feasible_objective _ primal.1) (hard_optimal_gap primal dual).
split=> // i; split=> // alpha_gt0; apply/le_anti.
by rewrite apart -subr_le0; have [_ _ ->] := signs i.
Qed.

(** Theorem 7, hard margin. The gap bounds the distance to the optimal weights. *)
Theorem hard_gap_bounds_distance w b alpha w_opt b_opt :
  hard_feasible w b -> hard_dual_feasible alpha -> hard_optimum w_opt b_opt ->
  sqnorm (w - w_opt) / 2 <= sqnorm w / 2 - D alpha.
Proof.
move=> primal dual optimal.
have [alpha' optimal'] := hard_optimum_has_dual optimal.
have [-> _] := hard_kinds_of_sample optimal optimal'.
have [dual' greatest] := optimal'.
apply: le_trans (hard_distance_le_gap primal dual') _.
by rewrite ler_add2l ler_opp2 greatest.
Qed.

End Duality.
