(** Theorem 9: the interval that the code reports is the set of best biases. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics Duality.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Price.
Variable R : realFieldType.
Implicit Types l u r t c : R.

Lemma price_above l u r : 0 <= r -> price l u r = u * r.
Proof. by rewrite /price le0r => /orP[/eqP->|->]; rewrite ?ltxx ?mulr0. Qed.

Lemma price_below l u r : r <= 0 -> price l u r = l * r.
Proof. by rewrite /price ltNge => ->. Qed.

Lemma price_ge l u t r : l <= t <= u -> t * r <= price l u r.
Proof.
case/andP=> above below; case/orP: (le_total 0 r) => side.
- by rewrite price_above // ler_wpmul2r.
- by rewrite price_below // ler_wnmul2r.
Qed.

Lemma signed_bounds_of_label c :
  (signed_lower 1 c = 0) * (signed_upper 1 c = c) *
  (signed_lower (-1) c = - c) * (signed_upper (-1) c = 0).
Proof. by rewrite /signed_lower /signed_upper ltr01 ltr0N1. Qed.

Lemma signed_price (y : R) c r : y = 1 \/ y = -1 ->
  price (signed_lower y c) (signed_upper y c) r = c * Num.max 0 (y * r).
Proof.
case=> ->; rewrite !signed_bounds_of_label ?mul1r ?mulN1r; case/orP: (le_total 0 r) => side.
- by rewrite price_above // max_r.
- by rewrite price_below // max_l // mul0r mulr0.
- by rewrite price_above // max_l ?oppr_le0 // mul0r mulr0.
- by rewrite price_below // max_r ?oppr_ge0 // mulNr mulrN.
Qed.

Lemma hinge_price (y : R) c f : y = 1 \/ y = -1 ->
  price (signed_lower y c) (signed_upper y c) (y - f) = c * hinge (y * f).
Proof.
move=> label; rewrite signed_price //; congr (_ * Num.max _ _).
by case: label => ->; ring.
Qed.

End Price.

Section Quantile.
Variables (R : realFieldType) (n : nat) (rows : pred 'I_n).
Variables (kink lower upper : 'I_n -> R) (total : R).
Implicit Types (b : R) (passed : pred 'I_n).

Local Notation cost := (bias_cost rows kink lower upper total).
Local Notation after := (slope_after rows kink lower upper total).
Local Notation bias_ends := (bias_ends rows kink lower upper total).
Local Notation sum f := (\sum_(i | rows i) f i).

Definition slope_past passed :=
  total - sum upper + (\sum_(i | rows i && passed i) (upper i - lower i)).
Local Notation before b := (slope_past (fun i => kink i < b)).

Lemma slope_of_none : slope_past pred0 = total - sum upper.
Proof. by rewrite /slope_past [X in _ + X]big_pred0 ?addr0 // => i; rewrite andbF. Qed.

Lemma slope_past_all b : past_all rows kink b -> after b = total - sum lower.
Proof.
move/forall_inP => last; rewrite /slope_after (eq_bigl _ _ (fun i => andb_idr (last i))).
by rewrite sumrB addrA subrK.
Qed.

Lemma before_is_after b : before b = total - sum upper \/
  exists j, [/\ rows j, kink j < b & before b = after (kink j)].
Proof.
have [i earlier|none] := pickP (fun i => rows i && (kink i < b)); last first.
  by left; rewrite /slope_past (big_pred0 _ _ _ _ none) addr0.
have [j /andP[row less] latest] := arg_maxP kink (P := fun i => rows i && (kink i < b)) earlier.
right; exists j; split=> //; congr (_ + _); apply: eq_bigl => l.
apply/andP/andP => -[row_l side]; split=> //; last exact: le_lt_trans less.
by apply: latest; rewrite row_l.
Qed.

Hypothesis ordered : forall i, lower i <= upper i.

Lemma slope_rises passed passed' : (forall i, rows i -> passed i -> passed' i) ->
  slope_past passed <= slope_past passed'.
Proof.
move=> more; rewrite ler_add2l !big_mkcondr; apply: ler_sum => i /more.
by case: (passed i) => [-> //|_]; case: ifP; rewrite ?subr_ge0.
Qed.

Lemma tangent passed b b' : (forall i, if passed i then kink i <= b else b <= kink i) ->
  cost b + slope_past passed * (b' - b) <= cost b'.
Proof.
move=> sides; pose rate i := if passed i then lower i else upper i.
have -> : slope_past passed = total - sum rate.
  rewrite /slope_past big_mkcondr -addrA -!sumrN -big_split /=; congr (_ + _).
  by apply: eq_bigr => i _; rewrite /rate; case: ifP => _; ring.
have : \sum_(i | rows i) (price (lower i) (upper i) (kink i - b) - rate i * (b' - b))
       <= \sum_(i | rows i) price (lower i) (upper i) (kink i - b').
  apply: ler_sum => i _; have inside : lower i <= rate i <= upper i.
    by rewrite /rate; case: ifP; rewrite lexx ordered.
  apply: le_trans (price_ge _ inside); have := sides i; rewrite /rate.
  by case: ifP => _ side; [rewrite price_below ?subr_le0 | rewrite price_above ?subr_ge0];
    rewrite // -mulrBr opprB addrA subrK.
rewrite sumrB -mulr_suml /bias_cost => /le_by_same_gap; apply.
by name_unknowns; ring.
Qed.

Lemma tangent_after b b' : cost b + after b * (b' - b) <= cost b'.
Proof. by apply: (@tangent (fun i => kink i <= b)) => i; case: lerP => // /ltW. Qed.

Lemma tangent_before b b' : cost b + before b * (b' - b) <= cost b'.
Proof. by apply: tangent => i; case: ltrP => // /ltW. Qed.

(** The total can be reached within the bounds. *)
Hypothesis reachable : sum lower <= total <= sum upper.

(** Theorem 9. If there is a row, the two ends exist. *)
Theorem bias_ends_exist i0 : rows i0 -> exists low high, bias_ends low high.
Proof.
move=> /(arg_maxP kink) [j row latest].
have last : past_all rows kink (kink j) by apply/forall_inP.
have first (test : R -> bool) : test (kink j) -> exists b, first_kink rows kink test b.
  move=> passes; have [|l /andP[row_l passes_l] earliest] :=
    @arg_minP _ _ _ j (fun i => rows i && test (kink i)) kink; first by rewrite row.
  exists (kink l); split=> [|b [+ [i row_i b_eq]]]; first by split=> //; exists l.
  by rewrite b_eq => passes_i; apply: earliest; rewrite row_i.
have [|low ?] := first (fun b => 0 <= after b).
  by rewrite slope_past_all // subr_ge0; case/andP: reachable.
have [|high ?] := first (fun b => (0 < after b) || past_all rows kink b).
  by rewrite last orbT.
by exists low, high.
Qed.

(** Theorem 9. The best biases are those between the two ends. If the total
    takes every row to a bound, they also run on for ever past one end. *)
Theorem best_biases low high b : bias_ends low high ->
  best_bias rows kink lower upper total b <->
  (low <= b \/ total = sum upper) /\ (b <= high \/ total = sum lower).
Proof.
move=> [[[low_flat _] lowest] [[high_rises _] highest]].
have /andP[total_ge total_le] := reachable; split=> [best|[left right] b'].
- split; [have [|less] := lerP low b | have [|more] := lerP b high]; try by left.
  + right; have := le_trans (tangent_before low b) (best low).
    rewrite ger_addl nmulr_lle0 ?subr_lt0 //.
    have [->|[j [row + ->]]] := before_is_after low.
      by rewrite subr_ge0 => ?; apply/le_anti/andP.
    by move=> + flat; rewrite ltNge lowest //; split=> //; exists j.
  + right; have := le_trans (tangent_after high b) (best high).
    rewrite ger_addl pmulr_lle0 ?subr_gt0 //.
    case/orP: high_rises => [|/slope_past_all->]; first by rewrite leNgt => ->.
    by rewrite subr_le0 => ?; apply/le_anti/andP.
case/orP: (le_total b b') => side.
- apply: le_trans (tangent_after b b'); rewrite ler_addl mulr_ge0 ?subr_ge0 //.
  case: left => [past|full].
    by apply: le_trans low_flat (slope_rises _) => i _ /le_trans; apply.
  by apply: le_trans (@slope_rises pred0 _ _); rewrite // slope_of_none full subrr.
apply: le_trans (tangent_before b b'); rewrite ler_addl mulr_le0 ?subr_le0 //.
case: right => [short|full]; last first.
  apply: le_trans (@slope_rises _ predT _) _ => //.
  by rewrite /slope_past (eq_bigl _ _ (fun i => andbT _)) sumrB addrA subrK full subrr.
have [->|[j [row less ->]]] := before_is_after b; first by rewrite subr_le0.
have := lt_le_trans less short; apply: contraTT; rewrite -ltNge -leNgt => rises.
by apply: highest; split; [rewrite rises | exists j].
Qed.

End Quantile.

Section Machine.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m) (y : 'I_n -> R).
Hypothesis y_labels : labels y.
Local Notation kink w := (fun i => y i - dot w (phi i)).

(** Theorem 9. If each class has a sample that costs something, the optima of
    the soft margin are one w with each b of the interval. *)
Theorem optimal_biases C w b0 p q : (forall i, 0 <= C i) ->
  y p = 1 -> 0 < C p -> y q = -1 -> 0 < C q -> soft_optimum true phi y C w b0 ->
  forall low high,
  bias_ends predT (kink w) (fun i => signed_lower (y i) (C i))
                           (fun i => signed_upper (y i) (C i)) 0 low high ->
  forall w' b, soft_optimum true phi y C w' b <-> w' = w /\ low <= b <= high.
Proof.
move=> C_ge0 yp Cp yq Cq optimal low high.
set lower := fun i => signed_lower _ _; set upper := fun i => signed_upper _ _ => ends w' b.
have lower_le0 i : lower i <= 0 by rewrite /lower /signed_lower; case: ifP; rewrite ?oppr_le0.
have upper_ge0 i : 0 <= upper i by rewrite /upper /signed_upper; case: ifP.
have upper_gt0 : 0 < \sum_i upper i.
  by apply: lt_le_trans (term_le_sum p upper_ge0); rewrite /upper yp signed_bounds_of_label.
have lower_lt0 : \sum_i lower i < 0.
  rewrite -oppr_gt0 -sumrN; apply: lt_le_trans (term_le_sum q _) => [|i].
    by rewrite /lower yq signed_bounds_of_label opprK.
  by rewrite oppr_ge0.
have [|best best'] := best_biases (fun i => le_trans (lower_le0 i) (upper_ge0 i)) _ b ends.
  by rewrite !ltW.
have costE t : soft_objective phi y C w t =
    sqnorm w / 2 + bias_cost predT (kink w) lower upper 0 t.
  rewrite /bias_cost mulr0 add0r; congr (_ + _); apply: eq_bigr => i _.
  by rewrite -addrA -opprD hinge_price.
split=> [optimal'|[-> /andP[b_ge b_le]]]; last first.
  split=> // other /optimal.2; case: other => u t; apply: le_trans.
  by rewrite !costE ler_add2l; apply: best'; split; left.
have same_w : w' = w.
  have [_ [_ [alpha [_ dual _]]]] := strong_duality true phi y_labels C_ge0.
  have [-> _] := kinds_of_sample y_labels C_ge0 optimal dual.
  by have [-> _] := kinds_of_sample y_labels C_ge0 optimal' dual.
split=> //; case: best => [t|[->|zero] [//|zero']]; try by rewrite -zero ltxx in upper_gt0.
  by rewrite -(ler_add2l (sqnorm w / 2)) -!costE -same_w; apply: (optimal'.2 (w', t)).
by rewrite -zero' ltxx in lower_lt0.
Qed.

(** Theorem 9, hard margin. The bias is both the greatest kink of the positive
    class and the least of the negative one, so the interval is one point. *)
Theorem hard_optimal_bias w b : hard_optimum true phi y w b -> w != 0 ->
  forall c, c = 1 \/ c = -1 ->
  (forall i, y i = c -> c * kink w i <= c * b) /\ exists2 i, y i = c & kink w i = b.
Proof.
move=> primal w_neq0 c label; split=> [i yi|].
  by apply: le_by_same_gap (primal.1.2 i) _; rewrite /margin yi; case: label => ->; ring.
have [alpha dual] := hard_optimum_has_dual y_labels primal.
have [w_eq kinds] := hard_kinds_of_sample y_labels primal dual.
have [balance alpha_ge0] := dual.1.
have [i /andP[/eqP yi /(kinds i).2 on]|none] := pickP (fun i => (y i == c) && (0 < alpha i)).
  by exists i => //; rewrite -[y i]mulr1 -on /margin yi; case: label => ->; ring.
move: w_neq0; rewrite w_eq => /(support_vector_exists alpha_ge0)[j].
move/lt_le_trans/(_ (term_le_sum j alpha_ge0)).
suff -> : \sum_i alpha i = - c * \sum_i y i * alpha i by rewrite balance // mulr0 ltxx.
rewrite mulr_sumr; apply: eq_bigr => i _; have := alpha_ge0 i.
rewrite le0r => /orP[/eqP->|support]; first by rewrite !mulr0.
have := none i; rewrite support andbT.
by case: label (y_labels i) => -> [] ->; rewrite ?eqxx // => _; ring.
Qed.

End Machine.
