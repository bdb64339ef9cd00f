(** Theorem 10: data are not separable exactly when the convex hulls meet, and
    otherwise the hulls are two margins apart. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics QuadraticProgram Duality ZeroWeights.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section OneHull.
Variables (R : realFieldType) (m : nat).

Lemma hull_in_half_space n chosen (z : 'I_n -> 'cV[R]_m) u w c :
  in_hull chosen z u -> (forall i, chosen i -> c <= dot w (z i)) -> c <= dot w u.
Proof.
move=> [a [a_ge0 total ->]] inside; rewrite -[c]mul1r -total mulr_suml dot_sumr.
by apply: ler_sum => i /inside; rewrite dotZr; apply: ler_wpmul2l.
Qed.

Lemma mean_in_hull n (chosen : pred 'I_n) (z : 'I_n -> 'cV[R]_m) a s :
  (forall i, 0 <= a i) -> \sum_(i | chosen i) a i = s -> 0 < s ->
  in_hull chosen z (s^-1 *: \sum_(i | chosen i) a i *: z i).
Proof.
move=> a_ge0 total s_gt0; exists (fun i => s^-1 * a i); split=> [i||].
- by rewrite mulr_ge0 // invr_ge0 ltW.
- by rewrite -mulr_sumr total mulVf ?gt_eqF.
- by rewrite scaler_sumr; apply: eq_bigr => i _; rewrite scalerA.
Qed.

(** Gordan's alternative. The point of the hull nearest to 0 is either 0 or a
    direction with every z_i on its positive side. *)
Lemma gordan n (z : 'I_n -> 'cV[R]_m) :
  (exists w, forall i, 0 < dot w (z i)) \/ in_hull predT z 0.
Proof.
case: n => [|n] in z *; first by left; exists 0; case.
pose corner (i : 'I_n.+1) : R := (i == ord0)%:R.
have corner_box i : 0 <= corner i <= 2 by rewrite ler0n ler_nat; case: (_ == _).
have [a [b [total signs]]] := equation_program z (fun=> 0) (fun=> 1) corner_box.
have {}total : \sum_i a i = 1.
  under eq_bigr do rewrite -[a _]mul1r.
  by rewrite total big_ord_recl big1 ?addr0 ?mul1r // => i _; rewrite mulr0.
have a_ge0 i : 0 <= a i by have [/andP[]] := signs i.
pose p := combination a z.
have [p0|/sqnorm_gt0 p_gt0] := eqVneq p 0; first by right; exists a.
have slopeE i : slope z (fun=> 0) a i + 1 * b = dot p (z i) + b.
  by rewrite /slope dotC addr0 mul1r.
have nearest : sqnorm p + b <= 0.
  rewrite /sqnorm {2}/p dot_combination -[b]mul1r -total mulr_suml -big_split /=.
  rewrite -oppr_ge0 -sumrN; apply: sumr_ge0 => i _; rewrite -mulrDr -mulNr -sub0r.
  by rewrite -slopeE; apply: settled_uphill (signs i) _; rewrite lexx ler0n.
left; exists p => i; apply: lt_le_trans p_gt0 _; rewrite -(ler_add2r b).
apply: le_trans nearest _; rewrite -slopeE; have [_ below _] := signs i; apply: below.
by rewrite (le_lt_trans (term_le_sum i a_ge0)) // total ltr1n.
Qed.

End OneHull.

Section TwoClasses.
Variables (R : realFieldType) (n m : nat).
Variables (phi : 'I_n -> 'cV[R]_m) (y : 'I_n -> R).

Local Notation positive_hull := (in_hull (fun i => y i == 1) phi).
Local Notation negative_hull := (in_hull (fun i => y i == -1) phi).

(** Theorem 10, without a bias. The data are not separable exactly when 0 is in
    the convex hull of the points y_i phi_i. *)
Theorem hull_holds_origin :
  ~ separable false phi y <-> in_hull predT (fun i => y i *: phi i) 0.
Proof.
have marginE w i : margin phi y w 0 i = dot w (y i *: phi i).
  by rewrite /margin addr0 dotZr.
split=> [inseparable|hull /separableP[w [b [/(_ isT) -> apart]]]].
- have [[w apart]|//] := gordan (fun i => y i *: phi i).
  by case: inseparable; exists w, 0; split=> // i; rewrite marginE.
- suff : 1 <= dot w 0 by rewrite dot0r ler10.
  by apply: hull_in_half_space hull _ => i _; rewrite -marginE.
Qed.

Hypothesis y_labels : labels y.

Lemma sum_by_class (V : zmodType) (f : R -> 'I_n -> V) :
  \sum_i f (y i) i = (\sum_(i | y i == 1) f 1 i) + (\sum_(i | y i == -1) f (-1) i).
Proof.
have differ : (-1 == 1 :> R) = false := lt_eqF (lt_trans (ltrN10 R) ltr01).
rewrite (bigID (fun i => y i == 1)) /=; congr (_ + _).
  by apply: eq_bigr => i /eqP ->.
apply: eq_big => i; case: (y_labels i) => ->; rewrite ?eqxx ?differ //.
by rewrite eq_sym differ.
Qed.

Lemma balanced_by_class alpha : balanced true y alpha <->
  \sum_(i | y i == 1) alpha i = \sum_(i | y i == -1) alpha i.
Proof.
rewrite /balanced (sum_by_class (fun t i => t * alpha i)) -!mulr_sumr mul1r mulN1r.
by split=> [/(_ isT) /subr0_eq|-> _] //; rewrite subrr.
Qed.

Lemma weights_by_class alpha : dual_weights phi y alpha =
  (\sum_(i | y i == 1) alpha i *: phi i) - (\sum_(i | y i == -1) alpha i *: phi i).
Proof.
rewrite [LHS](sum_by_class (fun t i => alpha i *: (t *: phi i))) -sumrN.
by congr (_ + _); apply: eq_bigr => i _; rewrite ?scaleN1r ?scale1r ?scalerN.
Qed.

(** Balanced multipliers pick a point in each hull. *)
Lemma hull_points alpha : hard_dual_feasible true y alpha -> 0 < \sum_i alpha i ->
  exists u v, [/\ positive_hull u, negative_hull v
                & u - v = (2 / (\sum_i alpha i)) *: dual_weights phi y alpha].
Proof.
move=> [/balanced_by_class /esym same alpha_ge0].
set s := \sum_(i | y i == 1) alpha i in same.
have -> : \sum_i alpha i = 2 * s.
  by rewrite (sum_by_class (fun=> alpha)) same mulr_natl.
rewrite pmulr_rgt0 ?two_gt0 // => s_gt0; do 2!eexists; split.
- exact: (mean_in_hull _ alpha_ge0 (erefl s)).
- exact: (mean_in_hull _ alpha_ge0 same).
by rewrite -scalerBr invfM mulVKf ?gt_eqF ?two_gt0 // weights_by_class.
Qed.

Lemma hulls_apart w b u v : hard_feasible true phi y w b ->
  positive_hull u -> negative_hull v -> 2 <= dot w (u - v).
Proof.
move=> [_ apart] u_in v_in.
have above : 1 - b <= dot w u.
  apply: hull_in_half_space u_in _ => i /eqP yi.
  by apply: le_by_same_gap (apart i) _; rewrite /margin yi; ring.
have below : 1 + b <= dot (- w) v.
  apply: hull_in_half_space v_in _ => i /eqP yi.
  by apply: le_by_same_gap (apart i) _; rewrite /margin yi dotNl; ring.
by apply: le_by_same_gap (ler_add above below) _; rewrite !dot_linear; ring.
Qed.

(** Theorem 10, with a bias. The data are not separable exactly when the convex
    hulls of the two classes have a point in common. *)
Theorem hulls_meet :
  ~ separable true phi y <-> exists u, positive_hull u /\ negative_hull u.
Proof.
split=> [inseparable|[u [positive negative]] /separableP[w [b feasible]]]; last first.
  by have := hulls_apart feasible positive negative; rewrite subrr dot0r leNgt two_gt0.
(* A constant feature turns the bias into one more weight. *)
pose z i : 'cV[R]_(m + 1) := y i *: col_mx (phi i) 1%:M.
have dot_z w (b : 'cV[R]_1) i : dot (col_mx w b) (z i) = margin phi y w (b 0 0) i.
  by rewrite dotZr dot_col_mx dot_scalar mxE mulr1.
have [[w apart]|[a [a_ge0 total origin]]] := gordan z.
  case: inseparable; exists (usubmx w), (dsubmx w 0 0); split=> // i.
  by rewrite -dot_z vsubmxK.
have vanish w b : \sum_i a i * margin phi y w b i = 0.
  rewrite -[RHS](dot0r (col_mx w b%:M)) [X in dot _ X]origin dot_combination.
  by apply: eq_bigr => i _; rewrite dot_z mxE.
have balance : balanced true y a.
  move=> _; rewrite -[RHS](vanish 0 1); apply: eq_bigr => i _.
  by rewrite /margin dot0l; ring.
have weights0 : dual_weights phi y a = 0.
  apply: sqnorm_le0.
  by rewrite /sqnorm -(weighted_margins phi _ (b := 0) _ balance) ?vanish.
have [|u [v [u_in v_in]]] := hull_points (conj balance a_ge0).
  by rewrite total ltr01.
by rewrite weights0 scaler0 => /subr0_eq same; exists u; rewrite {2}same.
Qed.

(** Theorem 10. On separable data the least distance between the hulls is
    2 / |w|, which is twice the margin. *)
Theorem nearest_hulls w b : hard_optimum true phi y w b -> w != 0 ->
  exists u v, minimiser (fun '(u, v) => positive_hull u /\ negative_hull v)
                        (fun '(u, v) => sqnorm (u - v)) (u, v)
           /\ sqnorm (u - v) = 4 / sqnorm w.
Proof.
move=> primal /sqnorm_gt0 w_gt0.
have [alpha dual] := hard_optimum_has_dual y_labels primal.
have [w_eq _] := hard_kinds_of_sample y_labels primal dual.
have total : \sum_i alpha i = sqnorm w.
  have /eqP := hard_optimal_gap y_labels primal dual.
  by rewrite dual_objectiveE -w_eq eq_sym subr_eq => /eqP ->; field.
have [|u [v [u_in v_in]]] := hull_points dual.1; rewrite total -?w_eq // => chord.
have distance : sqnorm (u - v) = 4 / sqnorm w.
  by rewrite chord sqnormZ; field; rewrite gt_eqF.
exists u, v; do 2!split=> //; move=> [u' v'] [u'_in v'_in].
rewrite distance ler_pdivr_mulr // mulrC; apply: le_trans (cauchy_schwarz _ _).
have wide := hulls_apart primal.1 u'_in v'_in.
by rewrite (_ : 4 = 2 * 2) ?expr2 ?ler_pmul ?ler0n //; ring.
Qed.

Lemma weightsZ t alpha :
  dual_weights phi y (fun i => t * alpha i) = t *: dual_weights phi y alpha.
Proof. by rewrite scaler_sumr; apply: eq_bigr => i _; rewrite [RHS]scalerA. Qed.

(** Theorem 10. The weights mu of the nearest points give the hard margin's
    multipliers, alpha = mu / 2 gamma^2, where gamma^2 = 1 / |w|^2. The squared
    distance is 4 gamma^2. *)
Theorem nearest_hulls_multipliers present w b mu :
  kept_optimum true phi y present w b -> nearest_means phi y present mu ->
  let gamma2 := 1 / sqnorm w in
  [/\ 0 < gamma2, sqnorm (dual_weights phi y mu) = 4 * gamma2
    & kept_dual_optimum true phi y present (fun i => mu i / (2 * gamma2))].
Proof.
move=> primal [[mu_ge0 absent positive negative] least] gamma2.
have balance : balanced true y mu by apply/balanced_by_class; rewrite positive.
have total : \sum_i mu i = 2 by rewrite (sum_by_class (fun=> mu)) positive negative.
have wide : 2 <= dot w (dual_weights phi y mu).
  rewrite -(weighted_margins _ _ primal.1.1 balance) -total; apply: ler_sum => i _.
  have [/primal.1.2|/absent->] := boolP (present i); last by rewrite mul0r.
  exact: ler_pemulr.
have w_gt0 : 0 < sqnorm w.
  by apply: sqnorm_gt0; apply: contraTneq wide => ->; rewrite dot0l -ltNge two_gt0.
have w_neq0 := lt0r_neq0 w_gt0.
have [_ [_ [alpha [_ dual _]]]] := kept_strong_duality y_labels primal.1.
have conditions := (hard_kkt_conditions _ _ _ y_labels _ _ _).1 (conj primal dual).
have [_ [[/balanced_by_class same alpha_ge0] alpha_absent] w_eq _] := conditions.
have half : \sum_(i | y i == 1) alpha i = sqnorm w / 2.
  have := kept_kkt_zero_gap conditions.
  rewrite dual_objectiveE -w_eq (sum_by_class (fun=> alpha)) -same => /eqP.
  rewrite eq_sym subr_eq => /eqP twice; apply: (mulIf (lt0r_neq0 two_gt0)).
  by rewrite !mulr_natr !mulr2n.
have /least short : class_means y present (fun i => 2 / sqnorm w * alpha i).
  split=> [i|i /alpha_absent->||]; rewrite ?mulr0 // -?mulr_sumr -?same ?half; try by field.
  by rewrite mulr_ge0 // ltW // divr_gt0 ?two_gt0.
have distance : sqnorm (dual_weights phi y mu) = 4 * gamma2.
  apply/le_anti/andP; split.
    by apply: le_by_same_gap short _; rewrite weightsZ -w_eq sqnormZ /gamma2; field.
  rewrite /gamma2 mul1r ler_pdivr_mulr // mulrC; apply: le_trans (cauchy_schwarz _ _).
  by rewrite (_ : 4 = 2 * 2) ?expr2 ?ler_pmul ?ler0n //; ring.
have gamma2_gt0 : 0 < gamma2 by rewrite divr_gt0 ?ltr01.
split=> //; apply: (proj2 (kept_zero_gap_is_optimal primal.1 _ _)).
  split=> [|i /absent->]; rewrite ?mul0r //; split=> [|i].
    by apply/balanced_by_class; rewrite -!mulr_suml positive negative.
  by rewrite divr_ge0 // ltW // mulr_gt0 ?two_gt0.
rewrite dual_objectiveE -mulr_suml total.
have -> : dual_weights phi y (fun i => mu i / (2 * gamma2)) =
          (2 * gamma2)^-1 *: dual_weights phi y mu.
  by rewrite -weightsZ; apply: eq_bigr => i _; rewrite mulrC.
by rewrite sqnormZ distance /gamma2; field; rewrite w_neq0 ?oner_neq0.
Qed.

End TwoClasses.
