(** More instances, on the data of Examples.v: the biases, weights of 0, the
    other models and the path. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions ModelDefinitions Basics LinearFeatures Duality.
From SVM Require Import ZeroWeights Biases Margins Hulls Generalisation Kernels.
From SVM Require Import Programme Models NuSVM Twins Path Examples.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Local Notation Q := rat_realFieldType.

(** * A small C, which leaves no sample free *)

Definition tenth (i : 'I_3) : Q := 1 / 10.
Definition pulls := triple (1 / 10) (1 / 10) 0.

Lemma fifth_neq0 : point (1 / 5) != 0.
Proof. by apply/eqP => /colP /(_ ord0); rewrite !mxE. Qed.

Example loose_optimum :
  soft_optimum true x y tenth (point (1 / 5)) (7 / 10) /\ dual_optimum true x y tenth pulls.
Proof.
apply: kkt_optimal; split=> //; first by move=> _; rewrite sum_of_three; apply/eqP.
  by rewrite weights_on_line sum_of_three; congr point; apply/eqP.
by each_sample; rewrite /margin dot_points.
Qed.

(** Theorems 9 and 12: without the third sample the best biases are an
    interval, and its middle gets that sample right. *)
Example loose_midpoint : exists b,
  let optimum := soft_optimum true (without ord_max x) (without ord_max y)
                              (without ord_max tenth) (point (1 / 5)) in
  [/\ optimum b, midpoint optimum b & 0 < margin x y (point (1 / 5)) b ord_max].
Proof.
have [primal dual] := loose_optimum; have costly i : 0 < tenth i by [].
have unused : pulls ord_max = 0 by [].
have [kept _] := removal_keeps_optimum line_labels costly primal dual unused.
have := optimal_biases (labels_without line_labels ord_max) (p := ord0) (q := ord_max)
  (fun i => ltW (costly _)) erefl (costly _) erefl (costly _) kept.
set kink := fun i => _ - _; set lo := fun i => signed_lower _ _.
set up := fun i => signed_upper _ _.
have [|low [high ends]] := @bias_ends_exist _ _ predT kink lo up 0 _ ord0 isT.
  by rewrite !big_ord_recl !big_ord0.
move=> /(_ _ _ ends (point (1 / 5))) interval; exists ((low + high) / 2) => optimum.
have middle : midpoint optimum ((low + high) / 2).
  by exists low, high; split=> // t; split=> [/interval[]|?] //; apply/interval.
have best : optimum ((low + high) / 2).
  have /interval[_ /andP[above /(le_trans above) ordered]] := kept.
  by apply/interval; rewrite !midf_le.
split=> //; apply: (midpoint_keeps_sample line_labels costly primal dual unused best middle).
exact: Or32 fifth_neq0.
Qed.

(** Theorem 12: so the bound holds here, although b moves. *)
Example loose_leave_one_out : exists w_out b_out,
  (forall j, soft_optimum true (without j x) (without j y) (without j tenth) (w_out j) (b_out j))
  /\ (#|[set j | (margin x y (w_out j) (b_out j) j <= 0)%R]| <= #|[set j | (0 < pulls j)%R]|)%N.
Proof.
have [primal dual] := loose_optimum; have costly i : 0 < tenth i by [].
pose optimum j := soft_optimum true (without j x) (without j y) (without j tenth).
have /fin_all_exists[fit retrained] j : exists fit : 'cV[Q]_1 * Q,
    optimum j fit.1 fit.2 /\ (pulls j = 0 -> midpoint (optimum j fit.1) fit.2).
  have [->|other] := eqVneq j ord_max.
    by have [b [? ? _]] := loose_midpoint; exists (point (1 / 5), b).
  have [w [b [_ [optimal _ _]]]] := strong_duality (C := without j tenth) true
    (without j x) (labels_without line_labels j) (fun i => ltW (costly _)).
  by exists (w, b); split=> // /eqP; move: j other {optimal}; each_sample.
exists (fun j => (fit j).1), (fun j => (fit j).2); split=> [j|]; first exact: (retrained j).1.
apply: (midpoint_leave_one_out_bound line_labels costly primal dual
  (fun j => (retrained j).1) (fun j => (retrained j).2)).
exact: Or32 fifth_neq0.
Qed.

(** * The hard margin *)

(** Theorems 9, 11 and 13. *)
Example line_hard_facts :
  [/\ exists2 i, y i = 1 & y i - dot (point 1) (x i) = 0,
      exists2 a, hard_dual_optimum true x y a & forall i, a i <= 1,
      exists2 w, soft_optimum true x y (fun=> 1) w 0
               & scores_by_kernel (@dot _ 1) x y alpha x w
    & exists2 w, hard_optimum true x y w 0 & scores_by_kernel (@dot _ 1) x y alpha x w].
Proof.
have [hard hard_dual] := line_hard_optimum true; have [soft dual] := line_soft_optimum true.
split.
- exact: (hard_optimal_bias line_labels hard one_neq0 (or_introl erefl)).2.
- exact: (hard_margin_is_soft line_labels (fun=> ler01) hard soft).
- exact: (kernel_prediction line_labels _ _ (fun=> ler01) soft dual).
- exact: (hard_kernel_prediction line_labels _ _ hard hard_dual).
Qed.

(** Theorems 5, 6, 7 and 12 in the directions that Examples.v leaves out. *)
Example line_other_directions bias w b j :
  let C := fun=> 1 in bias_allowed bias b ->
  [/\ exists2 xi, slack_optimum bias x y C (point 1) 0 xi
                & xi j = hinge (margin x y (point 1) 0 j),
      hard_optimum bias x y (1^-1 *: point 1) (1^-1 * 0),
      sqnorm (w - point 1) / 2 <= soft_objective x y C w b - dual_objective x y alpha
    & exists w' b', hinge (margin x y (point 1) 0 j) <= hinge (margin x y w' b' j) /\
        soft_optimum bias (without j x) (without j y) (without j C) w' b'].
Proof.
move=> C b_ok; have [primal dual] := line_soft_optimum bias; split.
- have [[xi slack] _] := line_three_forms bias; exists xi; first exact: slack.
  exact: (slack_to_hinge (fun=> ler01) slack).2 ltr01.
- by have [_ hard _] := max_margin_to_hard (line_separable bias) (line_max_margin bias).1.
- exact: (gap_bounds_distance line_labels (fun=> ler01) w b_ok dual.1 primal).
have [w' [b' [_ [optimal _ _]]]] := strong_duality (C := without j C) bias
  (without j x) (labels_without line_labels j) (fun=> ler01).
by exists w', b'; split; [apply: (removal_raises_loss (fun=> ltr01) primal) | apply: optimal].
Qed.

Definition first_two (i : 'I_3) := (i < 2)%N.

(** Theorem 9, when the third sample has the weight 0. *)
Example two_kept :
  kept_optimum true x y first_two (point 1) 0 /\ kept_dual_optimum true x y first_two alpha.
Proof.
have [[[_ apart] _] [dual _]] := line_hard_optimum true.
apply/(hard_kkt_conditions _ _ _ line_labels); split=> //; first by split=> //; each_sample.
  by rewrite weights_on_line sum_of_three; congr point; apply/eqP.
by each_sample => // _; rewrite /margin dot_points; apply/eqP.
Qed.

(** Theorem 10: then each hull is one point. *)
Example two_hulls : kept_dual_optimum true x y first_two
  (fun i => triple 1 1 0 i / (2 * (1 / sqnorm (point 1)))).
Proof.
suff /(nearest_hulls_multipliers line_labels two_kept.1)[] :
  nearest_means x y first_two (triple 1 1 0) by [].
split=> [|mu [_ absent]].
  by split; try (by each_sample); rewrite big_mkcond sum_of_three; apply/eqP.
rewrite !weights_on_line big_mkcond [X in _ -> X = _ -> _]big_mkcond !sum_of_three /=.
by rewrite (absent (lift ord0 (lift ord0 ord0))) // !addr0 add0r => -> ->.
Qed.

(** Theorem 4, for the transpose of A = [1 0]. *)
Example A_null_space allowed loss z a b :
  weighted_norm_optimum A^T allowed loss z a b <->
  primal_optimum A^T allowed loss (pinv A^T^T *m z + delta_mx 1 (0 : 'I_1) *m a) b.
Proof.
apply: weighted_norm_is_primal; first by rewrite mxrank_tr mxrank_delta.
rewrite trmxK; split=> [|w].
  by rewrite trmx_delta mul_delta_mx; apply/matrixP => i j; rewrite !ord1 !mxE.
split=> [unseen|[c ->]]; last by rewrite mulmxA mul_delta_mx_0 ?mul0mx.
have whole : A^T *m A + delta_mx 1 (0 : 'I_1) *m delta_mx 0 1 = 1%:M.
  rewrite trmx_delta !mul_delta_mx; apply/matrixP; do 2!case=> -[|[|//]] ?;
    by rewrite !mxE; apply/eqP.
exists (delta_mx 0 1 *m w).
by rewrite -[LHS]mul1mx -whole mulmxDl -!mulmxA unseen mulmx0 add0r.
Qed.

(** Theorems 4, 6 and 7 in the clauses that no other example reaches. *)
Example A_separates allowed loss z (a : 'cV[Q]_1) b :
  weighted_norm_optimum A^T allowed loss z a b <-> a = 0 /\ subspace_optimum A^T allowed loss z b.
Proof. by apply: weighted_norm_separates; rewrite mxrank_tr mxrank_delta. Qed.

Example line_distance i : exists p,
  dot (point 1) p + 0 = 0 /\ sqnorm (x i - p) = (dot (point 1) (x i) + 0) ^+ 2 / sqnorm (point 1).
Proof. by have [p [[on _] far]] := distance_to_plane 0 (x i) one_neq0; exists p. Qed.

Example line_hard_gap bias w b : hard_feasible bias x y w b ->
  sqnorm (w - point 1) / 2 <= sqnorm w / 2 - dual_objective x y alpha.
Proof.
have [primal [dual _]] := line_hard_optimum bias.
by move=> ok; apply: (hard_gap_bounds_distance line_labels ok dual primal).
Qed.

(** * The other models *)

Definition weight := triple 1 2 0.

(** Theorems 17 and 18 for the squared hinge, with C = 1/2. *)
Example line_squared_hinge bias : exists w b a,
  [/\ hard_optimum bias (ridged x (fun=> 1)) y (col_mx w (shortfalls x y (fun=> 1) w b)) b,
      hard_dual_feasible bias y a
    & squared_objective x y (fun=> 1 / 2) w b = squared_dual_objective x y (fun=> 1 / 2) a].
Proof.
have roots (i : 'I_3) : 2 * (1 / 2) * 1 ^+ 2 = 1 :> Q by apply/eqP.
have [w [b [a [optimal ok gap0]]]] := squared_hinge_strong_duality bias x line_labels roots.
exists w, b, a; split; [|exact: ok|exact: gap0].
exact: (squared_hinge_is_hard_margin _ _ line_labels roots _ _ _).1.2 (conj optimal erefl).
Qed.

(** Theorems 17 and 18 for regression, with weights and the map A = [1 0]. *)
Example A_regression (samples : 'I_3 -> 'cV[Q]_2) targets : exists z b,
  subspace_optimum A (fun _ _ => True) (svr_loss samples targets weight 1) z b.
Proof.
have [|w [b [_ [/svr_is_weighted_margin[optimal _] _ _]]]] :=
  @svr_strong_duality _ _ _ (fun i => A *m samples i) targets weight 1 ler01.
  by each_sample.
by exists (A^T *m w), b.
Qed.

(** Theorems 17 and 18 for one class, on the points 1, -1 and 1. *)
Example sphere_ball : exists w r2, ball_optimum (point \o y) weight (1 / 2) w r2.
Proof.
have [|||w [rho [_ [optimal _ _]]]] //
  := @one_class_strong_duality _ _ _ (point \o y) weight (1 / 2).
- by each_sample.
- by rewrite sum_of_three.
exists w, (1 + sqnorm w - 2 * rho); apply/(one_class_is_ball _ _ _ _ _).1 => //.
by each_sample; rewrite /sqnorm dot_points; apply/eqP.
Qed.

Definition thirds := triple (1 / 3) (1 / 3) 0.

(** Theorem 17 certifies w = rho = 2/3 and b = 0 for nu = 2/3. *)
Example line_nu : nu_optimum x y (fun=> 1) (2 / 3) (point (2 / 3)) 0 (2 / 3) /\
                  nu_dual_optimum x y (fun=> 1) (2 / 3) thirds.
Proof.
have ok : nu_dual_feasible y (fun=> 1) (2 / 3) thirds.
  by split; [each_sample; rewrite /share | |]; rewrite sum_of_three //; apply/eqP.
have gap0 : nu_objective x y (fun=> 1) (2 / 3) (point (2 / 3)) 0 (2 / 3)
            = nu_dual_objective x y thirds.
  rewrite /nu_objective /nu_dual_objective weights_on_line /share /margin /sqnorm.
  by rewrite !sum_of_three !dot_points; apply/eqP.
split=> [w b rho|]; first by rewrite gap0; apply: (nu_weak_duality _ line_labels).
by split=> // a; rewrite -gap0; apply: (nu_weak_duality _ line_labels).
Qed.

(** Theorem 18 for that optimum. *)
Example line_nu_twins : let cap i := 2 / (2 / 3) * share (fun=> 1 : Q) i in
  [/\ exists C w b, soft_optimum true x y (fun=> C * 1) w b,
      2 / 3 <= \sum_(i | 0 < thirds i) share (fun=> 1 : Q) i
    & exists u v, nearest_reduced x y cap u v /\
        exists b rho, nu_optimum x y (fun=> 1) (2 / 3) ((2 / 3 / 2) *: (u - v)) b rho].
Proof.
have [primal dual] := line_nu; have positive : 0 < 2 / 3 :> Q by [].
split; first by do 3!eexists; apply: (nu_is_svm primal positive).
  by have /andP[] := nu_property line_labels primal dual.
have [u [v [nearest _ _]]] := nu_to_reduced_hulls line_labels positive dual.1 primal.
by exists u, v; have [] := reduced_hulls_to_nu line_labels positive nearest.
Qed.

(** Theorem 17: no nu above 2/3 is feasible, as one sample in three is negative. *)
Example line_nu_too_large : ~ exists a, nu_dual_feasible y (fun=> 1) 1 a.
Proof.
case/(nu_feasible line_labels (fun=> ler01) ltr01) => _.
by rewrite big_mkcond /share !sum_of_three.
Qed.

(** Theorem 17 for the soft margin as a programme. *)
Example line_programme : let p := svm_programme x true y (fun=> 1) in
  programme_optimum p (fun i => y i * alpha i).
Proof.
have [primal dual] := line_soft_optimum true.
have [upperE /(_ alpha)[[_ /(_ dual.1) ok] lowerE]] :=
  svm_is_programme x line_labels true (fun=> 1).
apply: (proj2 (programme_zero_gap (w := point 1) (v := fun=> 0) (biases := fun=> 0) _ _ ok _)).
- by [].
- exact: boxed_admissible.
rewrite (upperE _ _ primal.1) lowerE.
by have [] := kkt_zero_gap (optimal_kkt line_labels (fun=> ler01) primal dual).
Qed.

(** Theorem 17 for the hard margin: the optimal weights of its programme are w = 1. *)
Example line_hard_programme best : let p := unbounded_programme x true y (fun=> 0) in
  programme_optimum p best -> point 1 = combination best x.
Proof.
move=> p optimal; have [points duals] := hard_margin_is_programme x line_labels true.
have [[_ /(_ (line_feasible true)) allowed] upperE] :=
  points (point 1) (fun=> 0) 0 (line_feasible true).1.
have [[_ /(_ (line_hard_optimum true).2.1) ok] lowerE] := duals alpha.
apply/subr0_eq/half_sqnorm_le0.
apply: le_trans (programme_gap_bounds_distance (p := p) (fun=> lexx 0) allowed ok optimal) _.
by rewrite upperE lowerE dual_objectiveE weights_on_line /sqnorm !dot_points !sum_of_three.
Qed.

(** Theorem 17 for the squared hinge, with C = 1. *)
Example line_squared_programme w b : let C := fun=> 1 in
  programme_feasible (unbounded_programme x true y (fun=> 1 / (2 * 1))) (fun i => y i * alpha i)
  /\ squared_dual_objective x y C alpha <= squared_objective x y C w b.
Proof.
have [_ [ok _]] := line_hard_optimum true; split.
- exact: ((squared_hinge_is_programme x line_labels true (fun=> ltr01)).2 alpha).1.2 ok.
- by apply: (squared_hinge_weak_duality x line_labels (fun=> ltr01) w _ ok).
Qed.

(** Theorem 17: each row of the nu-SVM is in one of its two groups. *)
Example line_two_biases w v : let p := nu_programme x y (fun=> 1) (2 / 3) in
  exists rest (cost : nat -> Q -> Q), forall biases,
    upper_value p w v biases = rest + (\sum_(g < 2) cost g (biases g)).
Proof.
move=> p; eexists; exists (fun g => bias_cost (fun i => group p i == g)
  (fun i => targets p i - score p w v i) (least p) (most p) (totals p)`_g) => biases.
by apply: (biases_separate (p := p)); each_sample.
Qed.

(** * The path *)

(** Theorem 19: from C = 1 on, w = 1, and C = 1 and C = 2 are in one piece. *)
Example line_path bias t : 0 <= t <= 1 -> piece bias x y (fun=> 1)
  [ffun i => if first_two i then Ordinal (isT : 1 < 3)%N else ord0] (mix t 1 2).
Proof.
have start : optimal_pair bias x y (fun=> 1) 1 (point 1) 0 alpha.
  by rewrite /optimal_pair mulr1; apply: line_soft_optimum.
have far : optimal_pair bias x y (fun=> 1) (1 + 1) (point 1) 0 (fun i => 1 * alpha i + 1 * 0).
  apply: (path_ends line_labels (fun=> ler01) ltr01 start) => // [||i].
  - by split=> // _; rewrite sum_of_three; apply/eqP.
  - by apply: big1 => i _; rewrite scale0r.
  - by split=> // _; apply: (line_feasible bias).2.
move=> t_unit; apply: (proj1 ((path_is_piecewise_linear bias x line_labels (fun=> ler01)).2
  _ _ _ _ _ _ t_unit)); split=> //; do 3!eexists; split; try eassumption;
  by each_sample; rewrite ffunE /= /margin ?dot_points; apply/eqP.
Qed.
