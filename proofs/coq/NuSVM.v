(** Theorems 17 and 18 for the nu-SVM. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions ModelDefinitions Basics Duality Hulls Biases Programme Models.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section NuSVM.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m).
Variables (y s : 'I_n -> R) (nu : R).
Hypothesis y_labels : labels y.
Implicit Types (w u v : 'cV[R]_m) (b rho : R) (alpha : 'I_n -> R).

Local Notation p := (nu_programme phi y s nu).
Local Notation P := (nu_objective phi y s nu).
Local Notation D := (nu_dual_objective phi y).
Local Notation optimum := (nu_optimum phi y s nu).
Local Notation dual_feasible := (nu_dual_feasible y s nu).
Local Notation dual_optimum := (nu_dual_optimum phi y s nu).
Local Notation weights := (dual_weights phi y).
Local Notation over c f := (\sum_(i | y i == c) f i).

Lemma feasible_by_class alpha : dual_feasible alpha <->
  [/\ forall i, 0 <= alpha i <= share s i, over 1 alpha = nu / 2 & over (-1) alpha = nu / 2].
Proof.
have total := sum_by_class y_labels (fun=> alpha).
have [to from] := balanced_by_class y_labels alpha.
split=> [[box balance <-]|[box positive negative]].
  by rewrite total to //; split=> //; name_unknowns; field.
by split=> //; [apply: from; rewrite ?positive | rewrite total positive negative; field].
Qed.

Lemma group_of_class (f : 'I_n -> R) :
  (\sum_(i | (0 < y i)%R == 0%N :> nat) y i * f i = - over (-1) f) *
  (\sum_(i | (0 < y i)%R == 1%N :> nat) y i * f i = over 1 f).
Proof.
have differ : (-1 == 1 :> R) = false := lt_eqF (lt_trans (ltrN10 R) ltr01).
by rewrite -sumrN; split; apply: eq_big => i; case: (y_labels i) => ->;
  rewrite ?ltr01 ?ltr0N1 ?eqxx ?(eq_sym 1) ?differ ?mul1r ?mulN1r.
Qed.

Lemma nu_residual w biases b rho i : biases 0%N = b + rho -> biases 1%N = b - rho ->
  y i * (0 - (dot w (phi i) + bias_of p biases i)) = rho - margin phi y w b i.
Proof.
move=> negative positive; rewrite /bias_of /margin /=.
by case: (y_labels i) => ->; rewrite ?ltr01 ?ltr0N1 /= ?negative ?positive; ring.
Qed.

(** Theorem 17. The two objectives of the nu-SVM are the programme's two values,
    with beta = y alpha and the biases b + rho and b - rho. *)
Theorem nu_is_programme :
  (forall w biases b rho, biases 0%N = b + rho -> biases 1%N = b - rho ->
     upper_value p w (fun=> 0) biases = P w b rho) /\
  (forall alpha beta, (forall i, beta i = y i * alpha i) ->
     (programme_feasible p beta <-> dual_feasible alpha) /\ lower_value p beta = D alpha).
Proof.
split=> [w biases b rho negative positive|alpha beta signed].
  rewrite boxed_upper; congr (_ + _).
    by rewrite big_ord_recl big_ord1 /= negative positive; field.
  by apply: eq_bigr => i _; rewrite signed_price // (nu_residual _ _ negative positive).
split; last first.
  rewrite boxed_lower -mulr_sumr mul0r sub0r -mulNr /nu_dual_objective -signed_weights.
  by congr (- sqnorm _ / 2); apply: eq_bigr => i _; rewrite signed.
have sumE chosen : \sum_(i | chosen i) beta i = \sum_(i | chosen i) y i * alpha i.
  exact: eq_bigr.
rewrite boxed_feasible feasible_by_class; split=> [[box totals]|[box positive negative]].
  have := totals ord0; have := totals ord_max; rewrite !sumE !group_of_class /=.
  by move=> -> /oppr_inj ->; split=> // i; rewrite -(signed_box y_labels i) -signed.
split=> [i|]; first by rewrite signed signed_box.
by case=> -[|[|//]] ?; rewrite sumE group_of_class ?positive ?negative.
Qed.

Lemma nu_upper w b rho :
  P w b rho = upper_value p w (fun=> 0) (fun g => if g is 0%N then b + rho else b - rho).
Proof. by rewrite (@nu_is_programme.1 _ _ b rho). Qed.

Lemma nu_lower alpha : dual_feasible alpha ->
  programme_feasible p (fun i => y i * alpha i) /\ D alpha = lower_value p (fun i => y i * alpha i).
Proof. by have [-> ->] := @nu_is_programme.2 alpha _ (fun=> erefl). Qed.

(** Theorem 17. Weak duality for the nu-SVM. *)
Theorem nu_weak_duality w b rho alpha : dual_feasible alpha -> D alpha <= P w b rho.
Proof. by case/nu_lower => ok ->; rewrite nu_upper; apply: boxed_weak_duality. Qed.

(** Theorem 17. Strong duality for the nu-SVM, whenever its dual is feasible. *)
Theorem nu_strong_duality alpha0 : dual_feasible alpha0 ->
  exists w b rho alpha, [/\ optimum w b rho, dual_optimum alpha & P w b rho = D alpha].
Proof.
case/nu_lower => /programme_strong_duality[w [biases [beta [+ +]]]] _.
pose b := (biases 0%N + biases 1%N) / 2; pose rho := (biases 0%N - biases 1%N) / 2.
have [-> ->] := nu_is_programme.2 _ _ (fun i => esym (label_twice y_labels i (beta i))).
rewrite (@nu_is_programme.1 _ _ b rho) => [ok gap0||]; try by rewrite /b /rho; field.
exists w, b, rho, (fun i => y i * beta i); split=> //.
- by move=> w' b' rho'; rewrite gap0 nu_weak_duality.
- by split=> // alpha ok'; rewrite -gap0 nu_weak_duality.
Qed.

(** Theorem 17. The dual is feasible exactly when nu is at most twice the share
    of each class. *)
Theorem nu_feasible : (forall i, 0 <= s i) -> 0 < nu ->
  (exists alpha, dual_feasible alpha) <->
  nu / 2 <= over 1 (share s) /\ nu / 2 <= over (-1) (share s).
Proof.
move=> s_ge0 /divr_gt0 /(_ two_gt0) half_gt0.
split=> [[alpha /feasible_by_class[box positive negative]]|[positive negative]].
  by split; [rewrite -positive | rewrite -negative]; apply: ler_sum => i _; have /andP[] := box i.
have share_ge0 i : 0 <= share s i by rewrite divr_ge0 ?sumr_ge0.
pose part c := nu / 2 / over c (share s).
have total c : nu / 2 <= over c (share s) ->
    \sum_(i | y i == c) part (y i) * share s i = nu / 2.
  move=> /(lt_le_trans half_gt0) /lt0r_neq0 class_neq0.
  rewrite -[RHS](divfK class_neq0) [RHS]mulr_sumr.
  by apply: eq_bigr => i /eqP ->.
exists (fun i => part (y i) * share s i); apply/feasible_by_class.
split=> [i||]; try exact: total.
have large : nu / 2 <= over (y i) (share s) by case: (y_labels i) => ->.
have class_gt0 := lt_le_trans half_gt0 large.
apply/andP; split; first exact: mulr_ge0 (ltW (divr_gt0 half_gt0 class_gt0)) (share_ge0 i).
by apply: ler_pimull (share_ge0 i) _; rewrite (ler_pdivr_mulr _ _ class_gt0) mul1r.
Qed.

Lemma nu_optimal_gap w b rho alpha :
  optimum w b rho -> dual_optimum alpha -> P w b rho = D alpha.
Proof.
move=> least [ok greatest]; apply/le_anti; rewrite nu_weak_duality // andbT.
have [w' [b' [rho' [alpha' [_ [ok' _] gap0]]]]] := nu_strong_duality ok.
by rewrite (le_trans (least w' b' rho')) // gap0 greatest.
Qed.

Lemma nu_kinds w b rho alpha : optimum w b rho -> dual_optimum alpha ->
  w = weights alpha /\ forall i, margin phi y w b i < rho -> alpha i = share s i.
Proof.
move=> primal dual; have [ok value] := nu_lower dual.1.
have := nu_optimal_gap primal dual; rewrite nu_upper value => /programme_kkt[] //.
rewrite signed_weights => w_eq rows; split=> // i; have [_] := rows i.
rewrite -[_ < rho]subr_gt0 boxed_residual.
rewrite -(@nu_residual w (fun g => if g is 0%N then b + rho else b - rho)) //.
move: (0 - _) => r; rewrite /most /least /=.
case: (y_labels i) => ->; rewrite !signed_bounds_of_label ?mul1r // !mulN1r oppr_gt0.
by move=> _ down /down /oppr_inj.
Qed.

(** Theorem 18. The share of margin errors is at most nu, and the share of
    support vectors at least nu. *)
Theorem nu_property w b rho alpha : optimum w b rho -> dual_optimum alpha ->
  \sum_(i | margin phi y w b i < rho) share s i <= nu <= \sum_(i | 0 < alpha i) share s i.
Proof.
move=> primal dual; have [_ full] := nu_kinds primal dual; have [box _ <-] := dual.1.
apply/andP; split; [rewrite big_mkcond | rewrite [X in _ <= X]big_mkcond];
  apply: ler_sum => i _; have /andP[alpha_ge0 alpha_le] := box i.
- by case: ifP => // /full ->.
- by case: (ltrP 0 (alpha i)).
Qed.

(** Theorem 18. With rho > 0, the optimum divided by rho solves the SVM whose C
    is 1 / (n rho), where n is the sum of the weights. *)
Theorem nu_is_svm w b rho : optimum w b rho -> 0 < rho ->
  soft_optimum true phi y (fun i => 1 / ((\sum_j s j) * rho) * s i) (rho^-1 *: w) (rho^-1 * b).
Proof.
move=> least rho_gt0; set C := fun i => _; have rho_neq0 := lt0r_neq0 rho_gt0.
have scaled w' b' :
    P (rho *: w') (rho * b') rho = rho ^+ 2 * soft_objective phi y C w' b' - nu * rho.
  rewrite /nu_objective addrAC sqnormZ [in RHS]mulrDr mulrA mulr_sumr.
  congr (_ + _ - _); apply: eq_bigr => i _.
  rewrite marginZ -{1}[rho]mulr1 -mulrBr /positive_part -{1}(mulr0 rho) -maxr_pmulr ?ltW //.
  by rewrite /C /share /hinge invfM; move: (Num.max _ _) (_^-1) => ? ?; field.
split=> // -[w' b'] _; rewrite -(ler_pmul2l (exprn_gt0 2 rho_gt0)) -(ler_add2r (- (nu * rho))).
by rewrite -!scaled scalerKV // mulVKf.
Qed.

Section ReducedHulls.
Hypothesis nu_gt0 : 0 < nu.
Local Notation cap := (fun i => 2 / nu * share s i).
Local Notation hull c := (in_reduced_hull phi (fun i => y i == c) cap).
Local Notation nearest := (nearest_reduced phi y cap).

Lemma to_hulls alpha : dual_feasible alpha ->
  exists u v, [/\ hull 1 u, hull (-1) v & weights alpha = (nu / 2) *: (u - v)].
Proof.
case/feasible_by_class => box positive negative; have nu_neq0 := lt0r_neq0 nu_gt0.
have scale_gt0 : 0 < 2 / nu by rewrite divr_gt0 ?two_gt0.
have mean c : over c alpha = nu / 2 -> hull c ((2 / nu) *: \sum_(i | y i == c) alpha i *: phi i).
  move=> total; exists (fun i => 2 / nu * alpha i); split=> [i||].
  - by rewrite pmulr_rge0 // ler_pmul2l.
  - by rewrite -mulr_sumr total; field.
  - by rewrite scaler_sumr; apply: eq_bigr => i _; rewrite scalerA.
do 2!eexists; split; [exact: mean | exact: mean |].
by rewrite -scalerBr -invf_div scalerK ?gt_eqF // weights_by_class.
Qed.

Lemma from_hulls u v : hull 1 u -> hull (-1) v ->
  exists2 alpha, dual_feasible alpha & weights alpha = (nu / 2) *: (u - v).
Proof.
move=> [a [a_box a_total ->]] [c [c_box c_total ->]].
have half_gt0 : 0 < nu / 2 by rewrite divr_gt0 ?two_gt0.
pose mu i := if 0 < y i then a i else c i.
have mu_pos i : y i == 1 -> mu i = a i by rewrite /mu => /eqP->; rewrite ltr01.
have mu_neg i : y i == -1 -> mu i = c i by rewrite /mu => /eqP->; rewrite ltr0N1.
exists (fun i => nu / 2 * mu i).
  apply/feasible_by_class; split=> [i||].
  - by rewrite pmulr_rge0 // -ler_pdivl_mull // invf_div /mu; case: ifP.
  - by rewrite -mulr_sumr (eq_bigr _ mu_pos) a_total mulr1.
  - by rewrite -mulr_sumr (eq_bigr _ mu_neg) c_total mulr1.
rewrite weightsZ weights_by_class //; congr (_ *: (_ - _)); apply: eq_bigr => i.
- by move/mu_pos->.
- by move/mu_neg->.
Qed.

Lemma value_by_distance alpha alpha' (t t' : 'cV_m) :
  weights alpha = (nu / 2) *: t -> weights alpha' = (nu / 2) *: t' ->
  (D alpha' <= D alpha) = (sqnorm t <= sqnorm t').
Proof.
rewrite /nu_dual_objective => -> ->; rewrite ler_half ler_opp2 !sqnormZ.
by rewrite ler_pmul2l // exprn_gt0 // divr_gt0 ?two_gt0.
Qed.

(** Theorem 18. A nearest pair of the reduced hulls gives the optimal weights. *)
Theorem reduced_hulls_to_nu u v : nearest u v ->
  (exists b rho, optimum ((nu / 2) *: (u - v)) b rho) /\
  forall w b rho, optimum w b rho -> w = (nu / 2) *: (u - v).
Proof.
move=> [[u_in v_in] least]; have [alpha ok chord] := from_hulls u_in v_in.
have dual : dual_optimum alpha.
  split=> // alpha' /to_hulls[u' [v' [u'_in v'_in chord']]].
  by rewrite (value_by_distance chord chord') (least (u', v')).
rewrite -chord; split=> [|w b rho /nu_kinds /(_ dual)[] //].
have [w [b [rho [_ [primal _ _]]]]] := nu_strong_duality ok.
by exists b, rho; have [<- _] := nu_kinds primal dual.
Qed.

(** Theorem 18. If the dual is feasible, every optimum comes from such a pair,
    and its value is -|w|^2 / 2. *)
Theorem nu_to_reduced_hulls alpha0 w b rho : dual_feasible alpha0 -> optimum w b rho ->
  exists u v, [/\ nearest u v, w = (nu / 2) *: (u - v) & P w b rho = - sqnorm w / 2].
Proof.
case/nu_strong_duality => _ [_ [_ [alpha [_ dual _]]]] primal.
rewrite (nu_optimal_gap primal dual); have [-> _] := nu_kinds primal dual.
have [u [v [u_in v_in chord]]] := to_hulls dual.1; exists u, v; do 2!split=> //.
move=> [u' v'] [u'_in v'_in]; have [alpha' ok' chord'] := from_hulls u'_in v'_in.
by rewrite -(value_by_distance chord chord') dual.2.
Qed.

End ReducedHulls.
End NuSVM.
