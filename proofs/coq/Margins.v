(** Theorems 5, 6, 11 and 16: the forms of the soft margin, the geometry of the
    hard margin, when the two agree, and a subgradient. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics Duality.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Margins.
Variables (R : realFieldType) (n m : nat) (bias : bool).
Variables (phi : 'I_n -> 'cV[R]_m) (y : 'I_n -> R).
Implicit Types (w theta x : 'cV[R]_m) (b gamma : R) (alpha xi C : 'I_n -> R).

Local Notation margin := (margin phi y).
Local Notation P := (soft_objective phi y).
Local Notation soft_optimum := (soft_optimum bias phi y).
Local Notation slack_feasible := (slack_feasible bias phi y).
Local Notation slack_optimum := (slack_optimum bias phi y).
Local Notation hard_feasible := (hard_feasible bias phi y).
Local Notation hard_optimum := (hard_optimum bias phi y).
Local Notation max_margin_feasible := (max_margin_feasible bias phi y).
Local Notation max_margin_optimum := (max_margin_optimum bias phi y).

(** * Slack, hinge and lambda *)

Lemma hinge_is_slack w b :
  bias_allowed bias b -> slack_feasible w b (fun i => hinge (margin w b i)).
Proof. by split=> // i; rewrite hinge_ge0 ler_subl_addr -ler_subl_addl hinge_ge. Qed.

Lemma hinge_le_slack w b xi i :
  slack_feasible w b xi -> hinge (margin w b i) <= xi i.
Proof.
case=> _ /(_ i)[xi_ge0 enough].
by rewrite le_maxl xi_ge0 ler_subl_addr -ler_subl_addl.
Qed.

Lemma soft_le_slack C w b xi : (forall i, 0 <= C i) ->
  slack_feasible w b xi -> P C w b <= slack_objective C w xi.
Proof.
move=> C_ge0 feasible; rewrite ler_add2l; apply: ler_sum => i _.
by rewrite ler_wpmul2l ?hinge_le_slack.
Qed.

(** Theorem 5. A minimiser of the hinge form, with its hinge losses as slacks,
    minimises the slack form. *)
Theorem hinge_to_slack C w b : (forall i, 0 <= C i) ->
  soft_optimum C w b -> slack_optimum C w b (fun i => hinge (margin w b i)).
Proof.
move=> C_ge0 [b_ok least]; split=> [|[[w' b'] xi] feasible].
  exact: hinge_is_slack.
exact: le_trans (least (w', b') feasible.1) (soft_le_slack C_ge0 feasible).
Qed.

(** Theorem 5. A minimiser of the slack form minimises the hinge form, and each
    slack that costs anything is the hinge loss. *)
Theorem slack_to_hinge C w b xi : (forall i, 0 <= C i) ->
  slack_optimum C w b xi ->
  soft_optimum C w b /\ forall i, 0 < C i -> xi i = hinge (margin w b i).
Proof.
move=> C_ge0 [feasible least].
have below w' b' : bias_allowed bias b' -> slack_objective C w xi <= P C w' b'.
  by move=> /(hinge_is_slack w') /(least (_, _, _)).
split=> [|i C_gt0].
  split=> [|[w' b'] /(below w')]; first exact: feasible.1.
  exact/le_trans/soft_le_slack.
have waste0 : forall j, C j * (xi j - hinge (margin w b j)) = 0.
  apply: terms_eq0 => [j|]; first by rewrite mulr_ge0 ?subr_ge0 ?hinge_le_slack.
  under eq_bigr do rewrite mulrBr.
  by have := below w b feasible.1; rewrite sumrB subr_le0 ler_add2l.
by apply/subr0_eq/(mulfI (lt0r_neq0 C_gt0)); rewrite waste0 mulr0.
Qed.

(** Theorem 5. With lambda = 1 / (n C), where n is the sum of the weights, the
    mean-hinge form has the minimisers of the hinge form with the costs C s_i. *)
Theorem lambda_form (C : R) s w b : 0 < \sum_i s i -> 0 < C ->
  regularized_optimum bias phi y s (1 / ((\sum_i s i) * C)) w b <->
  soft_optimum (fun i => C * s i) w b.
Proof.
set size := \sum_i s i => size_gt0 C_gt0.
have scaled w' b' : P (fun i => C * s i) w' b' =
    size * C * regularized_objective phi y s (1 / (size * C)) w' b'.
  rewrite /soft_objective /regularized_objective -/size; under eq_bigr do rewrite -mulrA.
  by rewrite -mulr_sumr; name_unknowns; field; rewrite !gt_eqF.
by split=> -[b_ok least]; split=> // -[w' b'] /(least (w', b'));
  rewrite !scaled ler_pmul2l ?mulr_gt0.
Qed.

(** * The margin as a distance *)

(** Theorem 6. The least squared distance from x to the plane is
    (w.x + b)^2 / |w|^2. *)
Theorem distance_to_plane w b x : w != 0 ->
  exists p, minimiser (fun p => dot w p + b = 0) (fun p => sqnorm (x - p)) p
         /\ sqnorm (x - p) = (dot w x + b) ^+ 2 / sqnorm w.
Proof.
move=> /sqnorm_gt0 w_gt0; pose foot := x - ((dot w x + b) / sqnorm w) *: w.
have distance : sqnorm (x - foot) = (dot w x + b) ^+ 2 / sqnorm w.
  by rewrite opprB addrC subrK sqnormZ; field; rewrite gt_eqF.
exists foot; do 2!split=> //.
  by rewrite /foot !dot_linear -/(sqnorm w); field; rewrite gt_eqF.
move=> p /eqP; rewrite addrC addr_eq0 distance => /eqP ->.
by rewrite -dotNr -dotDr ler_pdivr_mulr // mulrC cauchy_schwarz.
Qed.

Lemma to_max_margin w b gamma :
  hard_feasible w b -> 0 <= gamma -> gamma ^+ 2 * sqnorm w <= 1 ->
  max_margin_feasible (gamma *: w) (gamma * b) gamma.
Proof.
move=> [b_ok apart] gamma_ge0 short; split=> [||i].
- exact: bias_allowedZ.
- by rewrite sqnormZ.
- by rewrite marginZ ler_pemulr.
Qed.

Lemma from_max_margin theta b gamma :
  max_margin_feasible theta b gamma -> 0 < gamma ->
  hard_feasible (gamma^-1 *: theta) (gamma^-1 * b) /\
  gamma ^+ 2 * sqnorm (gamma^-1 *: theta) <= 1.
Proof.
move=> [b_ok short apart] gamma_gt0; split.
- split=> [|i]; first exact: bias_allowedZ.
  by rewrite marginZ ler_pdivl_mull // mulr1.
- by rewrite -sqnormZ scalerKV ?gt_eqF.
Qed.

(** Theorem 6. A hard-margin optimum, scaled to unit length, has the greatest
    margin, which is gamma = 1 / |w|. *)
Theorem hard_to_max_margin w b gamma :
  hard_optimum w b -> 0 < gamma -> gamma ^+ 2 * sqnorm w = 1 ->
  max_margin_optimum (gamma *: w) (gamma * b) gamma.
Proof.
move=> [feasible least] gamma_gt0 unit; split.
  by apply: to_max_margin; rewrite ?unit ?(ltW gamma_gt0).
move=> [[theta b'] gamma'] feasible'.
have [/le_trans -> //|gamma'_gt0] := lerP gamma' 0; first exact: ltW.
have [/(least (_, _))] := from_max_margin feasible' gamma'_gt0.
rewrite ler_half => longer short.
have w_gt0 : 0 < sqnorm w.
  by rewrite -(pmulr_rgt0 _ (exprn_gt0 2 gamma_gt0)) unit ltr01.
rewrite -ler_sqr ?nnegrE ?(ltW gamma_gt0) ?(ltW gamma'_gt0) //.
rewrite -(ler_pmul2r w_gt0) unit; apply: le_trans short.
by rewrite ler_wpmul2l ?sqr_ge0.
Qed.

(** The arithmetic mean of gamma |w|^2 and 1 / gamma stands in for |w|, which
    an ordered field need not contain. *)
Lemma margin_bounds_norm theta b gamma w b' :
  max_margin_optimum theta b gamma -> 0 < gamma -> hard_feasible w b' ->
  1 <= gamma ^+ 2 * sqnorm w.
Proof.
move=> [_ greatest] gamma_gt0 feasible; set t := gamma ^+ 2 * sqnorm w.
have t1_gt0 : 0 < t + 1.
  by rewrite ltr_paddl ?ltr01 // mulr_ge0 ?sqr_ge0 ?sqnorm_ge0.
pose gamma' := 2 * gamma / (t + 1).
have /(greatest (_, _, _)) : max_margin_feasible (gamma' *: w) (gamma' * b') gamma'.
  apply: to_max_margin => //; first by rewrite ltW // divr_gt0 ?mulr_gt0 ?two_gt0.
  apply: (le_by_gap (((t - 1) / (t + 1)) ^+ 2)); first exact: sqr_ge0.
  by rewrite /gamma' /t; field; rewrite gt_eqF.
rewrite /gamma' (ler_pdivr_mulr _ _ t1_gt0) (mulrC 2) (ler_pmul2l gamma_gt0).
by move/le_by_same_gap; apply; ring.
Qed.

(** Theorem 6. On separable data the greatest margin gamma is positive,
    w = theta / gamma is a hard-margin optimum, and gamma = 1 / |w|. *)
Theorem max_margin_to_hard theta b gamma :
  separable bias phi y -> max_margin_optimum theta b gamma ->
  let w := gamma^-1 *: theta in
  [/\ 0 < gamma, hard_optimum w (gamma^-1 * b) & gamma ^+ 2 * sqnorm w = 1].
Proof.
move=> /separableP[w0 [b0 feasible0]] optimal w.
have gamma_gt0 : 0 < gamma.
  have size_gt0 : 0 < sqnorm w0 + 1 by rewrite ltr_paddl ?ltr01 ?sqnorm_ge0.
  pose small := (sqnorm w0 + 1)^-1; have small_gt0 : 0 < small by rewrite invr_gt0.
  apply: lt_le_trans small_gt0 (optimal.2 (small *: w0, small * b0, small) _).
  apply: to_max_margin => //; first by rewrite invr_ge0 ltW.
  apply: (le_by_gap ((sqnorm w0 ^+ 2 + sqnorm w0 + 1) * small ^+ 2)).
    by rewrite mulr_ge0 ?sqr_ge0 // addr_ge0 ?ler01 // addr_ge0 ?sqr_ge0 ?sqnorm_ge0.
  by rewrite /small; field; rewrite gt_eqF.
have [feasible short] := from_max_margin optimal.1 gamma_gt0.
have long := margin_bounds_norm optimal gamma_gt0.
split=> //; last by apply/le_anti; rewrite short (long _ _ feasible).
split=> // -[w' b'] /long /(le_trans short).
by rewrite ler_half ler_pmul2l ?exprn_gt0.
Qed.

Lemma two_classes_need_weights w b i j :
  y i = 1 -> y j = -1 -> hard_feasible w b -> w != 0.
Proof.
move=> yi yj [_ apart]; apply/eqP => w0; have := ler_add (apart i) (apart j).
rewrite /Definitions.margin w0 !dot0l yi yj mul1r mulN1r subrr.
by rewrite leNgt addr_gt0 ?ltr01.
Qed.

(** Theorem 6. At a hard-margin optimum the least of the y_i f(x_i) is 1. *)
Theorem canonical_scaling w b : labels y -> hard_optimum w b -> w != 0 ->
  (forall i, 1 <= margin w b i) /\ exists i, margin w b i = 1.
Proof.
move=> y_labels primal w_neq0; split; first exact: primal.1.2.
have [alpha dual] := hard_optimum_has_dual y_labels primal.
have [w_eq kinds] := hard_kinds_of_sample y_labels primal dual.
rewrite w_eq in w_neq0; have [i support] := support_vector_exists dual.1.2 w_neq0.
by exists i; apply: (kinds i).2.
Qed.

(** * Large costs *)

(** Theorem 11. On separable data, once every cost is at least the hard-margin
    multiplier, the soft and the hard margin have the same minimisers, and the
    multipliers solve the soft-margin dual too. *)
Theorem soft_margin_becomes_hard C alpha :
  labels y -> separable bias phi y -> hard_dual_optimum bias phi y alpha ->
  (forall i, 0 < C i) -> (forall i, alpha i <= C i) ->
  dual_optimum bias phi y C alpha /\
  forall w b, soft_optimum C w b <-> hard_optimum w b.
Proof.
move=> y_labels apart dual C_gt0 large; have C_ge0 i := ltW (C_gt0 i).
have boxed : dual_feasible bias y C alpha.
  by have [[ok alpha_ge0] _] := dual; split=> // i; rewrite alpha_ge0 large.
have hard_is_soft w b :
    hard_optimum w b -> soft_optimum C w b /\ dual_optimum bias phi y C alpha.
  move=> primal; apply: zero_gap_is_optimal primal.1.1 boxed _.
  by rewrite (feasible_objective _ primal.1) (hard_optimal_gap y_labels primal dual).
have [w0 [b0 [_ [hard0 _ _]]]] := hard_strong_duality y_labels apart.
have [soft0 soft_dual] := hard_is_soft _ _ hard0.
split=> // w b; split=> [soft|/hard_is_soft[] //].
have same_w : w = w0.
  have [-> _] := kinds_of_sample y_labels C_ge0 soft soft_dual.
  by have [-> _] := kinds_of_sample y_labels C_ge0 soft0 soft_dual.
have no_loss : forall i, C i * hinge (margin w b i) = 0.
  apply: terms_eq0 => [i|]; first by rewrite mulr_ge0 ?hinge_ge0.
  have := soft.2 (w0, b0) soft0.1.
  by rewrite (feasible_objective _ hard0.1) -same_w ger_addl.
split; last by rewrite same_w; apply: hard0.2.
split=> [|i]; first exact: soft.1.
rewrite -subr_le0 -(pmulr_rle0 _ (C_gt0 i)) -[X in _ <= X](no_loss i).
by rewrite ler_wpmul2l ?hinge_ge.
Qed.

(** Theorem 11, conversely. If a hard-margin optimum is optimal for the costs C,
    then some hard-margin multipliers are at most C: those of the soft margin. *)
Theorem hard_margin_is_soft C w b : labels y -> (forall i, 0 <= C i) ->
  hard_optimum w b -> soft_optimum C w b ->
  exists2 alpha, hard_dual_optimum bias phi y alpha & forall i, alpha i <= C i.
Proof.
move=> y_labels C_ge0 [feasible _] soft.
have [_ [_ [alpha [_ dual _]]]] := strong_duality bias phi y_labels C_ge0.
have [_ [balance box]] := kkt_zero_gap (optimal_kkt y_labels C_ge0 soft dual).
rewrite (feasible_objective _ feasible) => gap0.
exists alpha => [|i]; last by have /andP[] := box i.
apply: (proj2 (hard_zero_gap_is_optimal feasible _ gap0)).
by split=> // i; have /andP[] := box i.
Qed.

(** * A subgradient *)

(** Theorem 16. The objective lies above the plane with the slopes g in w and
    h in b, whose sums are over the samples with a margin below 1. *)
Theorem subgradient_with_bias C w b : (forall i, 0 <= C i) ->
  let g := w - \sum_(i | margin w b i < 1) (C i * y i) *: phi i in
  let h := - \sum_(i | margin w b i < 1) C i * y i in
  forall w' b', P C w b + dot g (w' - w) + h * (b' - b) <= P C w' b'.
Proof.
move=> C_ge0 g h w' b'; rewrite /g /h dotDl dotNl addrACA -addrA; apply: ler_add.
  apply: (le_by_gap _ (half_sqnorm_ge0 (w' - w))).
  by rewrite sqnormB dotDr dotNr (dotC w') -/(sqnorm w); field.
rewrite dotC dot_sumr mulNr mulr_suml -addrA -opprD -big_split /=.
rewrite [X in _ - X]big_mkcond -sumrB; apply: ler_sum => i _ /=.
have [inside|outside] := ltrP (margin w b i) 1.
- apply: le_by_same_gap (ler_wpmul2l (C_ge0 i) (hinge_ge (margin w' b' i))) _.
  rewrite (hinge_sloped (ltW inside)); move: (hinge _) => loss.
  by rewrite /Definitions.margin !dot_linear; ring.
- by rewrite hinge_flat // mulr0 subr0 mulr_ge0 ?hinge_ge0.
Qed.

(** Theorem 16. With b fixed, as it is without a bias, g alone is a subgradient. *)
Theorem subgradient C w b : (forall i, 0 <= C i) ->
  let g := w - \sum_(i | margin w b i < 1) (C i * y i) *: phi i in
  forall w', P C w b + dot g (w' - w) <= P C w' b.
Proof.
by move=> C_ge0 g w'; have := subgradient_with_bias w b C_ge0 w' b; rewrite subrr mulr0 addr0.
Qed.

End Margins.
