(** Theorem 17: duality for the one quadratic programme that the code solves. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions ModelDefinitions Basics QuadraticProgram Biases.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Programme.
Variables (R : realFieldType) (n m : nat) (p : programme R n m).
Implicit Types (w : 'cV[R]_m) (beta v : 'I_n -> R) (biases : nat -> R).

Local Notation groups := (size (totals p)).
Local Notation weights beta := (combination beta (features p)).
Local Notation r := (residual p).
Local Notation L := (lower_value p).
Local Notation U := (upper_value p).
Local Notation feasible := (programme_feasible p).
Local Notation admissible := (admissible p).

Lemma sum_by_group (f : 'I_n -> nat -> R) :
  \sum_(g < groups) \sum_(i | group p i == g) f i g =
  \sum_i (if (group p i < groups)%N then f i (group p i) else 0).
Proof.
rewrite (exchange_big_dep predT) //=; apply: eq_bigr => i _; case: ltnP => [has|none].
  by rewrite (big_pred1 (Ordinal has)) // => g; rewrite eq_sym.
by rewrite big_pred0 // => g; rewrite gtn_eqF // (leq_trans _ none).
Qed.

Lemma weighted_biases beta biases : feasible beta ->
  \sum_(g < groups) biases g * (totals p)`_g = \sum_i beta i * bias_of p biases i.
Proof.
move=> [_ sums]; rewrite (eq_bigr (fun g : 'I_groups => \sum_(i | group p i == g) biases g * beta i));
  last by move=> g _; rewrite -mulr_sumr; congr (_ * _); apply/esym/sums.
rewrite (sum_by_group (fun i g => biases g * beta i)); apply: eq_bigr => i _.
by rewrite /bias_of; case: ifP; rewrite ?mulr0 // mulrC.
Qed.

(** A row's share of the gap, apart from its ridge. *)
Definition row_gap i t e := price (least p i) (most p i) e - t * e.

Lemma gap_identity w v biases beta : feasible beta ->
  U w v biases - L beta =
  sqnorm (w - weights beta) / 2
  + (\sum_i (ridge p i * (v i - beta i) ^+ 2 / 2 + row_gap i (beta i) (r w v biases i))).
Proof.
move=> ok; rewrite /upper_value /lower_value (weighted_biases _ ok) sqnormB.
have -> : \sum_i (ridge p i * (v i - beta i) ^+ 2 / 2 + row_gap i (beta i) (r w v biases i)) =
    (\sum_i ridge p i * v i ^+ 2) / 2 + (\sum_i ridge p i * beta i ^+ 2) / 2
    + (\sum_i price (least p i) (most p i) (r w v biases i))
    + (\sum_i beta i * bias_of p biases i) + dot w (weights beta) - (\sum_i targets p i * beta i).
  rewrite dot_combination !mulr_suml -!big_split -sumrB; apply: eq_bigr => i _ /=.
  by rewrite /row_gap; move: (price _ _ _) => cost; rewrite /residual /score; field.
by name_unknowns; field.
Qed.

Lemma row_gap_above i t e : 0 <= e -> row_gap i t e = (most p i - t) * e.
Proof. by move=> side; rewrite /row_gap price_above // mulrBl. Qed.

Lemma row_gap_below i t e : e <= 0 -> row_gap i t e = (least p i - t) * e.
Proof. by move=> side; rewrite /row_gap price_below // mulrBl. Qed.

Lemma row_gap_eq0 i t e :
  row_gap i t e = 0 <-> (0 < e -> t = most p i) /\ (e < 0 -> t = least p i).
Proof.
have [above|below|->] := ltrgt0P e; last by rewrite row_gap_above // mulr0.
- rewrite row_gap_above ?ltW //; split=> [/eqP|[-> // _]]; last by rewrite subrr mul0r.
  by rewrite mulf_eq0 (gt_eqF above) orbF subr_eq0 => /eqP->.
- rewrite row_gap_below ?ltW //; split=> [/eqP|[_ -> //]]; last by rewrite subrr mul0r.
  by rewrite mulf_eq0 (lt_eqF below) orbF subr_eq0 => /eqP->.
Qed.

Lemma row_gap_ge0 w v biases beta i : admissible w v biases -> feasible beta ->
  0 <= row_gap i (beta i) (r w v biases i).
Proof.
move=> /(_ i)[capped floored] [/(_ i)[above below] _].
move: (r w v biases i) capped floored => e capped floored.
have [side|] := ltrP 0 e.
  by rewrite (row_gap_above _ _ (ltW side)) pmulr_lge0 // subr_ge0 below // capped.
rewrite le_eqVlt => /orP[/eqP->|side]; first by rewrite row_gap_above // mulr0.
by rewrite (row_gap_below _ _ (ltW side)) nmulr_lge0 // subr_le0 above // floored.
Qed.

(** Theorem 17. If every row is in a group, the upper value is a sum of one
    [bias_cost] for each group. If every bound is finite too, every point is
    admissible, so theorem 9 gives the best biases. *)
Theorem biases_separate w v biases : (forall i, group p i < groups)%N ->
  U w v biases = (sqnorm w + (\sum_i ridge p i * v i ^+ 2)) / 2 +
  (\sum_(g < groups) bias_cost (fun i => group p i == g) (fun i => targets p i - score p w v i)
                               (least p) (most p) (totals p)`_g (biases g)).
Proof.
move=> grouped; rewrite /upper_value big_split -addrA /=; congr (_ + (_ + _)).
rewrite (sum_by_group (fun i g =>
  price (least p i) (most p i) (targets p i - score p w v i - biases g))).
by apply: eq_bigr => i _; rewrite /residual /bias_of grouped.
Qed.

Hypothesis ridge_ge0 : forall i, 0 <= ridge p i.

Lemma ridge_term_ge0 i t : 0 <= ridge p i * t ^+ 2 / 2.
Proof. by rewrite divr_ge0 ?ler0n // mulr_ge0 ?sqr_ge0. Qed.

Lemma programme_distance w v biases beta : admissible w v biases -> feasible beta ->
  sqnorm (w - weights beta) / 2 <= U w v biases - L beta.
Proof.
move=> point ok; rewrite gap_identity // ler_addl; apply: sumr_ge0 => i _.
by rewrite addr_ge0 ?ridge_term_ge0 ?row_gap_ge0.
Qed.

(** Theorem 17. No lower value exceeds an upper value. *)
Theorem programme_weak_duality w v biases beta :
  admissible w v biases -> feasible beta -> L beta <= U w v biases.
Proof.
move=> point ok; rewrite -subr_ge0.
exact: le_trans (half_sqnorm_ge0 _) (programme_distance point ok).
Qed.

(** Theorem 17. If the two are equal, both points are optimal. *)
Theorem programme_zero_gap w v biases beta :
  admissible w v biases -> feasible beta -> U w v biases = L beta ->
  upper_optimum p w v biases /\ programme_optimum p beta.
Proof.
move=> point ok gap0; split; split=> //.
- by move=> [[w' v'] biases'] point'; rewrite gap0; apply: programme_weak_duality.
- by move=> beta' ok'; rewrite -gap0; apply: programme_weak_duality.
Qed.

(** Theorem 17. They are equal exactly when the point comes from beta, each row
    with r > 0 is at its upper bound, and each with r < 0 at its lower one. *)
Theorem programme_kkt w v biases beta : admissible w v biases -> feasible beta ->
  U w v biases = L beta <->
  w = weights beta /\ forall i,
    [/\ 0 < ridge p i -> v i = beta i, 0 < r w v biases i -> beta i = most p i
      & r w v biases i < 0 -> beta i = least p i].
Proof.
move=> point ok; split=> [/eqP|[w_eq rows]]; last first.
  apply: subr0_eq; rewrite gap_identity // -w_eq subrr sqnorm0 mul0r add0r.
  apply: big1 => i _; have [same up down] := rows i.
  rewrite (row_gap_eq0 _ _ _).2 //; have := ridge_ge0 i.
  by rewrite le0r => /orP[/eqP->|/same->]; ring.
rewrite -subr_eq0 gap_identity //.
have term_ge0 i := addr_ge0 (ridge_term_ge0 i (v i - beta i)) (row_gap_ge0 i point ok).
rewrite paddr_eq0 ?half_sqnorm_ge0 ?sumr_ge0 // => /andP[/eqP near /eqP rows].
split=> [|i]; first by apply/subr0_eq/half_sqnorm_le0; rewrite near.
have /eqP := psumr_eq0P (fun i _ => term_ge0 i) rows (i := i) isT.
rewrite paddr_eq0 ?ridge_term_ge0 ?row_gap_ge0 // => /andP[flat /eqP /row_gap_eq0[up down]].
split=> // /gt_eqF ridged; apply/eqP; move: flat.
by rewrite !mulf_eq0 ridged invr_eq0 (gt_eqF two_gt0) orbF orbb subr_eq0.
Qed.

(** Theorem 17. The gap bounds the distance from w to the optimal weights. *)
Theorem programme_gap_bounds_distance w v biases beta best :
  admissible w v biases -> feasible beta -> programme_optimum p best ->
  sqnorm (w - weights best) / 2 <= U w v biases - L beta.
Proof.
move=> point ok [best_ok greatest]; apply: le_trans (programme_distance point best_ok) _.
by rewrite ler_add2l ler_opp2 greatest.
Qed.

End Programme.

Section Boxed.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m).
Variables (t lo up : 'I_n -> R) (T : seq R) (group : 'I_n -> nat).
Local Notation p := (boxed phi t lo up T group).

Lemma boxed_feasible beta : programme_feasible p beta <->
  (forall i, lo i <= beta i <= up i) /\
  forall g : 'I_(size T), \sum_(i | group i == g) beta i = T`_g.
Proof.
split=> -[box sums]; split=> // i; last by have /andP[] := box i.
by have [/(_ isT) -> /(_ isT)] := box i.
Qed.

Lemma boxed_admissible w v biases : admissible p w v biases.
Proof. by []. Qed.

Lemma boxed_residual w v biases i :
  residual p w v biases i = t i - (dot w (phi i) + bias_of p biases i).
Proof. by rewrite /residual /score /= mul0r addr0 opprD addrA. Qed.

Lemma boxed_lower beta :
  lower_value p beta = (\sum_i t i * beta i) - sqnorm (combination beta phi) / 2.
Proof. by rewrite /lower_value /= -mulr_sumr mul0r addr0. Qed.

Lemma boxed_upper w v biases : upper_value p w v biases =
  sqnorm w / 2 + (\sum_(g < size T) biases g * T`_g)
  + (\sum_i price (lo i) (up i) (t i - (dot w (phi i) + bias_of p biases i))).
Proof.
rewrite /upper_value /= -mulr_sumr mul0r addr0; congr (_ + _).
by apply: eq_bigr => i _; rewrite boxed_residual.
Qed.

Lemma boxed_weak_duality w v biases beta :
  programme_feasible p beta -> lower_value p beta <= upper_value p w v biases.
Proof. exact: programme_weak_duality. Qed.

(** Theorem 17. With finite bounds and no ridge, the gap can be closed whenever
    the programme is feasible. *)
Theorem programme_strong_duality beta0 : programme_feasible p beta0 ->
  exists w biases beta,
    programme_feasible p beta /\ upper_value p w (fun=> 0) biases = lower_value p beta.
Proof.
(* Measure beta from its lower bounds, and give each group an equation. *)
move=> /boxed_feasible[box0 sums0].
pose member i : 'cV[R]_(size T) := \col_g (group i == g)%:R.
have memberE a (g : 'I_(size T)) : combination a member g 0 = \sum_(i | group i == g) a i.
  rewrite summxE [RHS]big_mkcond; apply: eq_bigr => i _.
  by rewrite !mxE mulr_natr mulrb.
have [i|a [b [total signs]]] := @equations_program _ _ _ _ (fun i => up i - lo i) phi
    (fun i => dot (phi i) (combination lo phi) - t i) member (fun i => beta0 i - lo i).
  by rewrite subr_ge0 ler_add2r.
pose beta i := a i + lo i; pose w := combination beta phi.
pose biases g := oapp (fun g => b g 0) 0 (insub g : option 'I_(size T)).
have ok : programme_feasible p beta.
  apply/boxed_feasible; split=> [i|g].
    by have [+ _ _] := signs i; rewrite ler_addr ler_subr_addr.
  by rewrite big_split /= -memberE total memberE sumrB subrK.
exists w, biases, beta; split=> //; apply/programme_kkt => //; split=> // i.
have [/andP[a_ge0 a_le]] := signs i.
have -> : slope phi (fun i => dot (phi i) (combination lo phi) - t i) a i + dot b (member i)
          = - residual p w (fun=> 0) biases i.
  have -> : dot b (member i) = bias_of p biases i.
    rewrite /dot /bias_of /biases /=; under eq_bigr do rewrite mxE mulr_natr mulrb.
    rewrite -big_mkcond; case: insubP => [g -> <-|none] /=.
      by rewrite (big_pred1 g) // => h; rewrite eq_sym.
    by rewrite (negPf none) big_pred0 // => h; apply: contraNF none => /eqP->.
  rewrite boxed_residual /slope (dotC w).
  have -> : w = combination a phi + combination lo phi.
    by rewrite -big_split; apply: eq_bigr => j _; rewrite scalerDl.
  by rewrite dotDr; ring.
rewrite oppr_ge0 oppr_le0 => below above; split; rewrite ?ltxx // => side.
- apply/le_anti; rewrite -ler_subr_addr a_le -ler_subl_addr /=.
  by apply: contraTT side; rewrite -ltNge -leNgt.
- apply/le_anti; rewrite ler_addr a_ge0 ger_addr andbT.
  by apply: contraTT side; rewrite -ltNge -leNgt.
Qed.

End Boxed.
