(** Theorem 17 for each model: it is the programme, and so has weak duality.
    The nu-SVM is in NuSVM.v. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions ModelDefinitions Basics Duality Biases Programme.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Signs.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m) (y : 'I_n -> R).
Hypothesis y_labels : labels y.
Implicit Types (w : 'cV[R]_m) (b : R) (alpha C v : 'I_n -> R).
Local Notation signed alpha := (fun i => y i * alpha i).

Lemma label_twice i t : y i * (y i * t) = t.
Proof. by case: (y_labels i) => ->; ring. Qed.

Lemma signed_box i c t :
  (signed_lower (y i) c <= y i * t <= signed_upper (y i) c) = (0 <= t <= c).
Proof.
case: (y_labels i) => ->; rewrite !signed_bounds_of_label ?mul1r //.
by rewrite mulN1r ler_opp2 oppr_le0 andbC.
Qed.

Lemma signed_weights alpha : combination (signed alpha) phi = dual_weights phi y alpha.
Proof. by apply: eq_bigr => i _; rewrite scalerA mulrC. Qed.

Lemma signed_targets alpha : \sum_i y i * (y i * alpha i) = \sum_i alpha i.
Proof. by apply: eq_bigr => i _; rewrite label_twice. Qed.

Variable bias : bool.
Local Notation totals := (one_total R bias).

Lemma one_total_met alpha : balanced bias y alpha <->
  forall g : 'I_(size totals), \sum_(i | 0%N == g) y i * alpha i = totals`_g.
Proof.
split; first by case: bias => [/(_ isT) balance|_] [[]].
by rewrite /balanced; case: bias => // sums _; apply: (sums ord0).
Qed.

Lemma one_total_free b : \sum_(g < size totals) b * totals`_g = 0.
Proof. by case: bias; rewrite ?big_ord1 ?big_ord0 ?mulr0. Qed.

Lemma one_bias b : bias_allowed bias b -> (if (0 < size totals)%N then b else 0) = b.
Proof. by case: bias => // ->. Qed.

(** Theorem 17. The soft margin's two objectives are the programme's two values.
    Here and below, each beta is [signed alpha] for one alpha, by [label_twice]. *)
Theorem svm_is_programme C : let p := svm_programme phi bias y C in
  (forall w b, bias_allowed bias b ->
     upper_value p w (fun=> 0) (fun=> b) = soft_objective phi y C w b) /\
  (forall alpha,
     (programme_feasible p (signed alpha) <-> dual_feasible bias y C alpha) /\
     lower_value p (signed alpha) = dual_objective phi y alpha).
Proof.
split=> [w b b_ok|alpha].
  rewrite boxed_upper one_total_free addr0; congr (_ + _); apply: eq_bigr => i _.
  by rewrite /bias_of /= one_bias // hinge_price.
rewrite boxed_lower signed_weights signed_targets dual_objectiveE; split=> //.
split=> [/boxed_feasible[box /one_total_met balance]|[/one_total_met sums box]].
  by split=> // i; rewrite -(signed_box i).
by apply/boxed_feasible; split=> // i; rewrite signed_box.
Qed.

Section Unbounded.
Variable d : 'I_n -> R.
Local Notation p := (unbounded_programme phi bias y d).

Lemma unbounded_upper w v b :
  upper_value p w v (fun=> b) = (sqnorm w + (\sum_i d i * v i ^+ 2)) / 2.
Proof.
rewrite /upper_value one_total_free addr0 [X in _ + X]big1 ?addr0 // => i _.
by rewrite /price /least /most /=; case: (0 < y i); rewrite /= mul0r if_same.
Qed.

Lemma unbounded_admissible w v b : bias_allowed bias b ->
  admissible p w v (fun=> b) <-> forall i, 1 - margin phi y w b i <= d i * (y i * v i).
Proof.
move=> b_ok; set r := residual p w v (fun=> b).
have rE i : (1 - margin phi y w b i <= d i * (y i * v i)) = (y i * r i <= 0).
  rewrite -subr_le0 /r /residual /score /bias_of /margin /= one_bias //.
  by congr (_ <= 0); case: (y_labels i) => ->; ring.
split=> signs i; have := signs i; rewrite rE -/r /=;
  case: (y_labels i) => ->; rewrite ?ltr01 ?ltr0N1 ?mul1r ?mulN1r ?oppr_le0 leNgt.
- by case=> /contraNN->.
- by case=> _ /contraNN->.
- by move/negPf->.
- by move/negPf->.
Qed.

Lemma unbounded_box i t : within_bounds p i (y i * t) <-> 0 <= t.
Proof.
rewrite /within_bounds /least /most /=.
case: (y_labels i) => ->; rewrite ?ltr01 ?ltr0N1 ?mul1r ?mulN1r /= ?oppr_le0.
- by split=> [[->]|].
- by split=> [[_ ->]|].
Qed.

Lemma unbounded_feasible alpha :
  programme_feasible p (signed alpha) <-> hard_dual_feasible bias y alpha.
Proof.
split=> [[box /one_total_met balance]|[/one_total_met sums signs]].
- by split=> // i; apply/(unbounded_box i).
- by split=> // i; apply/unbounded_box.
Qed.

Lemma unbounded_lower alpha : lower_value p (signed alpha) =
  dual_objective phi y alpha - (\sum_i d i * alpha i ^+ 2) / 2.
Proof.
rewrite /lower_value /= signed_weights signed_targets dual_objectiveE mulrDl opprD addrA.
by congr (_ - _ / 2); apply: eq_bigr => i _; case: (y_labels i) => ->; ring.
Qed.

End Unbounded.

(** Theorem 17. The hard margin is the programme with a bound of each row infinite. *)
Theorem hard_margin_is_programme : let p := unbounded_programme phi bias y (fun=> 0) in
  (forall w v b, bias_allowed bias b ->
     (admissible p w v (fun=> b) <-> hard_feasible bias phi y w b) /\
     upper_value p w v (fun=> b) = sqnorm w / 2) /\
  (forall alpha,
     (programme_feasible p (signed alpha) <-> hard_dual_feasible bias y alpha) /\
     lower_value p (signed alpha) = dual_objective phi y alpha).
Proof.
split=> [w v b b_ok|alpha]; last first.
  split; first exact: unbounded_feasible.
  by rewrite unbounded_lower -mulr_sumr !mul0r subr0.
rewrite unbounded_upper -mulr_sumr mul0r addr0 unbounded_admissible //; split=> //.
by split=> [apart|[_ apart] i]; [split=> // i|]; have := apart i; rewrite mul0r subr_le0.
Qed.

Section Squared.
Variable C : 'I_n -> R.
Hypothesis C_gt0 : forall i, 0 < C i.
Local Notation p := (unbounded_programme phi bias y (fun i => 1 / (2 * C i))).

(** Theorem 17. With the ridge 1 / 2 C_i, the least upper value over v is the
    squared hinge's objective, and the lower value is its dual's. *)
Theorem squared_hinge_is_programme :
  (forall w b, bias_allowed bias b -> exists v,
     minimiser (fun v => admissible p w v (fun=> b)) (fun v => upper_value p w v (fun=> b)) v
     /\ upper_value p w v (fun=> b) = squared_objective phi y C w b) /\
  (forall alpha,
     (programme_feasible p (signed alpha) <-> hard_dual_feasible bias y alpha) /\
     lower_value p (signed alpha) = squared_dual_objective phi y C alpha).
Proof.
have C_neq0 i := lt0r_neq0 (C_gt0 i).
split=> [w b b_ok|alpha]; last first.
  split; first exact: unbounded_feasible.
  by rewrite unbounded_lower; congr (_ - _); rewrite mulr_suml; apply: eq_bigr => i _; field.
have valueE v : upper_value p w v (fun=> b) =
    sqnorm w / 2 + (\sum_i C i * (1 / (2 * C i) * (y i * v i)) ^+ 2).
  rewrite unbounded_upper mulrDl mulr_suml; congr (_ + _); apply: eq_bigr => i _.
  by case: (y_labels i) => ->; field.
pose v i := y i * (2 * C i * hinge (margin phi y w b i)).
have slack i : 1 / (2 * C i) * (y i * v i) = hinge (margin phi y w b i).
  by rewrite label_twice; field.
have value : upper_value p w v (fun=> b) = squared_objective phi y C w b.
  by rewrite valueE; under eq_bigr do rewrite slack.
exists v; do 2!split=> //; first by apply/unbounded_admissible => // i; rewrite slack hinge_ge.
move=> v' /(unbounded_admissible _ _ _ b_ok) enough; rewrite value valueE ler_add2l.
by apply: ler_sum => i _; rewrite ler_pmul2l // sqr_hinge_le.
Qed.

(** Theorem 17. Weak duality for the squared hinge. *)
Theorem squared_hinge_weak_duality w b alpha :
  bias_allowed bias b -> hard_dual_feasible bias y alpha ->
  squared_dual_objective phi y C alpha <= squared_objective phi y C w b.
Proof.
case/(squared_hinge_is_programme.1 w) => v [[point _] <-].
have [[_ feasible] <-] := squared_hinge_is_programme.2 alpha.
move=> /feasible ok; apply: programme_weak_duality => // i /=.
by rewrite ltW // divr_gt0 ?ltr01 // mulr_gt0 ?two_gt0.
Qed.

End Squared.
End Signs.

Section Regression.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m).
Variables (y C : 'I_n -> R) (epsilon : R).
Hypothesis epsilon_ge0 : 0 <= epsilon.
Local Notation p := (svr_programme phi y C epsilon).
Local Notation top i := (lshift n i).
Local Notation bottom i := (rshift n i).

Lemma stackE T (f g : 'I_n -> T) i : (stack f g (top i) = f i) * (stack f g (bottom i) = g i).
Proof. by rewrite /stack (unsplitK (inl _ i)) (unsplitK (inr _ i)). Qed.

Lemma sum_of_halves (V : zmodType) (f : 'I_(n + n) -> V) :
  \sum_i f i = \sum_(i < n) (f (top i) + f (bottom i)).
Proof. by rewrite big_split_ord big_split. Qed.

Lemma tube_price c e :
  price 0 c (e - epsilon) + price (- c) 0 (e + epsilon) = c * positive_part (`|e| - epsilon).
Proof.
have := signed_price c (e - epsilon) (or_introl erefl).
have := signed_price c (e + epsilon) (or_intror erefl).
rewrite !signed_bounds_of_label mul1r mulN1r opprD => -> ->; rewrite -mulrDr; congr (_ * _).
have [side|/ltW side] := ger0P e.
- by rewrite [X in _ + X]max_l ?addr0 // subr_le0 (le_trans _ epsilon_ge0) ?oppr_le0.
- by rewrite [X in X + _]max_l ?add0r // subr_le0 (le_trans side).
Qed.

Lemma svr_lower beta : lower_value p beta =
  (\sum_i y i * (beta (top i) + beta (bottom i)))
  - epsilon * (\sum_(i < n) (beta (top i) - beta (bottom i)))
  - sqnorm (combination (fun i => beta (top i) + beta (bottom i)) phi) / 2.
Proof.
rewrite boxed_lower; apply: (congr2 (fun a u => a - sqnorm u / 2)).
  by rewrite sum_of_halves mulr_sumr -sumrB; apply: eq_bigr => i _; rewrite !stackE; ring.
by rewrite [LHS]sum_of_halves; apply: eq_bigr => i _; rewrite !stackE scalerDl.
Qed.

(** Theorem 17. The two objectives of regression are the programme's two values.
    A sample's first row takes its beta if that is positive, and its second if not. *)
Theorem svr_is_programme :
  (forall w b, upper_value p w (fun=> 0) (fun=> b) = svr_objective phi y C epsilon w b) /\
  (forall beta, svr_dual_feasible C beta ->
     let rows := stack (fun i => Num.max 0 (beta i)) (fun i => Num.min 0 (beta i)) in
     programme_feasible p rows /\ lower_value p rows = svr_dual_objective phi y epsilon beta).
Proof.
split=> [w b|beta [total box] rows].
  rewrite boxed_upper big_ord1 mulr0 addr0 sum_of_halves; congr (_ + _).
  apply: eq_bigr => i _; rewrite !stackE -tube_price /bias_of /=.
  by rewrite (addrAC (y i) epsilon) (addrAC (y i) (- epsilon)).
have sumE i : rows (top i) + rows (bottom i) = beta i.
  by rewrite /rows !stackE addr_max_min add0r.
split.
  apply/boxed_feasible; split=> [i|[[|//] ?]] /=; last first.
    by rewrite sum_of_halves; under eq_bigr do rewrite sumE.
  rewrite /rows /stack; case: split => j; have := box j => /[dup] /(le_trans (normr_ge0 _)).
    by rewrite ler_norml le_maxr le_maxl lexx => -> /andP[].
  by rewrite ler_norml le_minr le_minl lexx oppr_le0 => -> /andP[->].
rewrite svr_lower; apply: (congr2 (fun a u => a - sqnorm u / 2));
  first apply: (congr2 (fun a c => a - epsilon * c)); apply: eq_bigr => i _; rewrite ?sumE //.
by rewrite /rows !stackE; case: ger0P; rewrite ?subr0 ?sub0r.
Qed.

(** Theorem 17. Weak duality for regression. *)
Theorem svr_weak_duality w b beta : svr_dual_feasible C beta ->
  svr_dual_objective phi y epsilon beta <= svr_objective phi y C epsilon w b.
Proof.
by case/svr_is_programme.2 => ok <-; rewrite -svr_is_programme.1; apply: boxed_weak_duality.
Qed.

(** Theorem 17. Strong duality for regression. *)
Theorem svr_strong_duality : (forall i, 0 <= C i) -> exists w b beta,
  [/\ svr_optimum phi y C epsilon w b, svr_dual_feasible C beta
    & svr_objective phi y C epsilon w b = svr_dual_objective phi y epsilon beta].
Proof.
move=> C_ge0; have /svr_is_programme.2[+ _] : svr_dual_feasible C (fun=> 0).
  by split=> [|i]; rewrite ?normr0 // big1.
case/programme_strong_duality => w [biases [rows [/boxed_feasible[box total] gap0]]].
pose beta i := rows (top i) + rows (bottom i).
have parts i : (0 <= rows (top i) <= C i) && (- C i <= rows (bottom i) <= 0).
  by have := box (top i); have := box (bottom i); rewrite !stackE => -> ->.
have ok : svr_dual_feasible C beta.
  split=> [|i]; first by rewrite -sum_of_halves; apply: (total ord0).
  have /andP[/andP[top_ge top_le] /andP[bottom_ge bottom_le]] := parts i.
  by rewrite ler_norml ler_paddl // ler_naddr.
have closed : svr_objective phi y C epsilon w (biases 0%N) <= svr_dual_objective phi y epsilon beta.
  rewrite -svr_is_programme.1 (_ : upper_value _ _ _ _ = lower_value p rows); last first.
    by rewrite -gap0 !boxed_upper !big_ord1.
  rewrite svr_lower ler_add2r ler_add2l ler_opp2 ler_wpmul2l //; apply: ler_sum => i _.
  have /andP[/andP[/ger0_norm {2}<- _] /andP[_ /ler0_norm <-]] := parts i.
  exact: ler_norm_add.
exists w, (biases 0%N), beta; split=> // [w' b'|].
  exact: le_trans closed (svr_weak_duality _ _ ok).
by apply/le_anti; rewrite closed svr_weak_duality.
Qed.

End Regression.

Section OneClass.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m) (s : 'I_n -> R) (nu : R).
Local Notation p := (one_class_programme phi s nu).
Local Notation P := (one_class_objective phi s nu).
Local Notation D := (one_class_dual_objective phi).

(** Theorem 17. The two objectives of one class are the programme's two values,
    and its bias is -rho. *)
Theorem one_class_is_programme :
  (forall w biases, upper_value p w (fun=> 0) biases = P w (- biases 0%N)) /\
  (forall alpha, (programme_feasible p alpha <-> one_class_dual_feasible s nu alpha) /\
                 lower_value p alpha = D alpha).
Proof.
split=> [w biases|alpha].
  rewrite boxed_upper big_ord1 mulr1 /one_class_objective opprK; congr (_ + _).
  apply: eq_bigr => i _; rewrite /bias_of /= sub0r opprD (addrC (- dot _ _)).
  have := signed_price (share s i / nu) (- biases 0%N - dot w (phi i)) (or_introl erefl).
  by rewrite !signed_bounds_of_label mul1r.
rewrite boxed_lower -mulr_sumr mul0r sub0r -mulNr boxed_feasible; split=> //.
by split=> -[box total]; split=> //; [apply: (total ord0) | case=> -[]].
Qed.

(** Theorem 17. Weak duality for one class. *)
Theorem one_class_weak_duality w rho alpha :
  one_class_dual_feasible s nu alpha -> D alpha <= P w rho.
Proof.
have [<- <-] := one_class_is_programme.2 alpha.
by rewrite -[rho]opprK -(one_class_is_programme.1 w (fun=> - rho)); apply: boxed_weak_duality.
Qed.

(** Theorem 17. Strong duality for one class. *)
Theorem one_class_strong_duality : (forall i, 0 <= s i) -> 0 < \sum_i s i -> 0 < nu <= 1 ->
  exists w rho alpha, [/\ one_class_optimum phi s nu w rho,
                          one_class_dual_feasible s nu alpha & P w rho = D alpha].
Proof.
move=> s_ge0 size_gt0 /andP[nu_gt0 nu_le1].
have /(one_class_is_programme.2 _).1 : one_class_dual_feasible s nu (share s).
  split=> [i|]; last by rewrite -mulr_suml divff ?gt_eqF.
  have share_ge0 : 0 <= share s i by rewrite divr_ge0 // ltW.
  by rewrite share_ge0 ler_pemulr // invf_ge1.
case/programme_strong_duality => w [biases [alpha [/(one_class_is_programme.2 _).1 ok]]].
rewrite one_class_is_programme.1 (one_class_is_programme.2 _).2 => gap0.
by exists w, (- biases 0%N), alpha; split=> // w' rho'; rewrite gap0 one_class_weak_duality.
Qed.

End OneClass.
