(** The engine behind theorems 8 and 10: the convex quadratic

      1/2 |sum_i a_i z_i|^2 + sum_i q_i a_i

    has a Karush-Kuhn-Tucker point on the box 0 <= a <= C, and also on the box
    cut by one equation. The proofs are inductions on the number of variables.
    They use no compactness, so they hold in every ordered field. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section OneVariable.
Variable R : realFieldType.
Implicit Types a c f g : R.

(** A variable [a] in the interval from 0 to [c], where the objective has the
    slope [g], is settled if it cannot move downhill. *)
Definition settled c a g :=
  [/\ 0 <= a <= c, a < c -> 0 <= g & 0 < a -> g <= 0].

Lemma settled_low c g : 0 <= c -> 0 <= g -> settled c 0 g.
Proof. by move=> c_ge0 g_ge0; split; rewrite ?lexx ?ltxx. Qed.

Lemma settled_high c g : 0 <= c -> g <= 0 -> settled c c g.
Proof. by move=> c_ge0 g_le0; split; rewrite ?c_ge0 ?lexx ?ltxx. Qed.

Lemma settled_flat c a : 0 <= a <= c -> settled c a 0.
Proof. by []. Qed.

Lemma settled_uphill c a g a' :
  settled c a g -> 0 <= a' <= c -> 0 <= (a' - a) * g.
Proof.
move=> [_ below above] /andP[a'_ge0 a'_le].
have [lt|gt|->] := ltgtP a a'; last by rewrite subrr mul0r.
- by rewrite mulr_ge0 ?subr_ge0 ?(ltW lt) ?below ?(lt_le_trans lt).
- by rewrite mulr_le0 ?subr_le0 ?(ltW gt) ?above ?(le_lt_trans _ gt).
Qed.

Lemma settled_opposed c a g a' g' :
  settled c a g -> settled c a' g' -> (a - a') * (g - g') <= 0.
Proof.
move=> s s'; have [box _ _] := s; have [box' _ _] := s'.
have := addr_ge0 (settled_uphill s box') (settled_uphill s' box).
by move/le_by_gap; apply; ring.
Qed.

(** The segment from [f], inside the interval, to [a], outside it, passes an
    end [e] of the interval. *)
Lemma crossing c f a : 0 <= f <= c -> ~~ (0 <= a <= c) ->
  exists e t, [/\ 0 <= t <= 1, e = t * a + (1 - t) * f
                & forall g, 0 <= (e - a) * g -> settled c e g].
Proof.
move=> /andP[f_ge0 f_le]; have c_ge0 := le_trans f_ge0 f_le.
rewrite negb_and -!ltNge => /orP[a_lt0|a_gt].
- have gap : 0 < f - a by rewrite subr_gt0 (lt_le_trans a_lt0).
  exists 0, (f / (f - a)); split.
  + rewrite divr_ge0 ?(ltW gap) // ler_pdivr_mulr //.
    by rewrite mul1r ler_addl oppr_ge0 ltW.
  + by field; rewrite gt_eqF.
  + by move=> g; rewrite pmulr_rge0 ?subr_gt0 //; apply: settled_low.
- have gap : 0 < a - f by rewrite subr_gt0 (le_lt_trans f_le).
  exists c, ((c - f) / (a - f)); split.
  + rewrite divr_ge0 ?(ltW gap) ?subr_ge0 // ler_pdivr_mulr //.
    by rewrite mul1r ler_add2r ltW.
  + by field; rewrite gt_eqF.
  + by move=> g; rewrite nmulr_rge0 ?subr_lt0 //; apply: settled_high.
Qed.

Lemma interval_convex c t a f : 0 <= t <= 1 -> 0 <= a <= c -> 0 <= f <= c ->
  0 <= t * a + (1 - t) * f <= c.
Proof.
move=> /andP[t_ge0 t_le1] /andP[a_ge0 a_le] /andP[f_ge0 f_le].
rewrite addr_ge0 ?mulr_ge0 ?subr_ge0 //=.
apply: (le_by_gap (t * (c - a) + (1 - t) * (c - f))); last by ring.
by rewrite addr_ge0 ?mulr_ge0 ?subr_ge0.
Qed.

End OneVariable.

Section ManyVariables.
Variables (R : realFieldType) (m : nat).
Local Notation next := (lift ord0).

(** The partial derivative of the objective in variable [i]. *)
Definition slope n (z : 'I_n -> 'cV[R]_m) (q a : 'I_n -> R) i :=
  dot (z i) (combination a z) + q i.

Lemma first_and_rest n (P : 'I_n.+1 -> Prop) :
  P ord0 -> (forall j, P (next j)) -> forall i, P i.
Proof. by move=> first rest i; case: (unliftP ord0 i) => [j|] ->. Qed.

(** Substituting c0 - sum_j c_j t_j for the first variable leaves a problem of
    the same form, whose slopes follow from the chain rule. *)
Lemma substitute n (z : 'I_n.+1 -> 'cV[R]_m) q c0 (c : 'I_n -> R) :
  exists z' q', forall t, exists a : 'I_n.+1 -> R,
    [/\ a ord0 = c0 - (\sum_j c j * a (next j)), forall j, a (next j) = t j
      & forall j,
        slope z' q' t j = slope z q a (next j) - c j * slope z q a ord0].
Proof.
pose z' j := z (next j) - c j *: z ord0.
exists z', (fun j => c0 * dot (z' j) (z ord0) + q (next j) - c j * q ord0) => t.
pose a i := if unlift ord0 i is Some j then t j else c0 - (\sum_j c j * t j).
have a_first : a ord0 = c0 - (\sum_j c j * t j) by rewrite /a unlift_none.
have a_rest j : a (next j) = t j by rewrite /a liftK.
have same_point : combination a z = c0 *: z ord0 + combination t z'.
  rewrite /combination big_ord_recl a_first scalerBl -addrA; congr (_ + _).
  rewrite addrC scaler_suml -sumrB; apply: eq_bigr => j _.
  by rewrite a_rest scalerBr scalerA mulrC.
exists a; split=> // [|j].
  by under eq_bigr do rewrite a_rest.
rewrite /slope same_point; move: (combination t z') => u.
by rewrite /z' !dot_linear; ring.
Qed.

(** The gradient of a convex function is monotone. *)
Lemma slope_monotone n (z : 'I_n -> 'cV[R]_m) q a a' :
  0 <= \sum_i (a i - a' i) * (slope z q a i - slope z q a' i).
Proof.
pose u := combination a z - combination a' z.
suff -> : \sum_i (a i - a' i) * (slope z q a i - slope z q a' i) = sqnorm u.
  exact: sqnorm_ge0.
rewrite /sqnorm {2}/u dotDr dotNr !dot_combination -sumrB.
by apply: eq_bigr => i _; rewrite (dotC u) /slope /u !dot_linear; ring.
Qed.

(** If the other variables are settled at both points, monotonicity falls to
    the first variable alone. *)
Lemma first_monotone n (C a a' g g' : 'I_n.+1 -> R) :
  (forall j, settled (C (next j)) (a (next j)) (g (next j))) ->
  (forall j, settled (C (next j)) (a' (next j)) (g' (next j))) ->
  0 <= \sum_i (a i - a' i) * (g i - g' i) ->
  0 <= (a ord0 - a' ord0) * (g ord0 - g' ord0).
Proof.
move=> rest rest' /le_trans; apply; rewrite big_ord_recl ger_addl.
rewrite -oppr_ge0 -sumrN; apply: sumr_ge0 => j _; rewrite oppr_ge0.
exact: settled_opposed (rest j) (rest' j).
Qed.

Lemma box_program n (z : 'I_n -> 'cV[R]_m) q C : (forall i, 0 <= C i) ->
  exists a, forall i, settled (C i) (a i) (slope z q a i).
Proof.
elim: n => [|n IH] in z q C * => C_ge0; first by exists C; case.
pose rest_settled a :=
  forall j, settled (C (next j)) (a (next j)) (slope z q a (next j)).
have solve c0 c : exists2 a, a ord0 = c0 - (\sum_j c j * a (next j))
    & forall j, settled (C (next j)) (a (next j))
                        (slope z q a (next j) - c j * slope z q a ord0).
  have [z' [q' extend]] := substitute z q c0 c.
  have [t t_settled] := IH z' q' _ (fun j => C_ge0 (next j)).
  have [a [a_first a_rest a_slope]] := extend t.
  by exists a => // j; rewrite a_rest -a_slope.
have fix_first c0 : exists2 a, a ord0 = c0 & rest_settled a.
  have [a a_first a_rest] := solve c0 (fun=> 0); exists a => [|j].
    by rewrite a_first big1 ?subr0 // => j _; rewrite mul0r.
  by have := a_rest j; rewrite mul0r subr0.
(* Try the first variable at each end of its interval. *)
have [lo lo_first lo_rest] := fix_first 0.
have [lo_slope|lo_slope] := lerP 0 (slope z q lo ord0).
  by exists lo; apply: first_and_rest => //; rewrite lo_first; apply: settled_low.
have [hi hi_first hi_rest] := fix_first (C ord0).
have [hi_slope|hi_slope] := lerP (slope z q hi ord0) 0.
  exists hi; apply: first_and_rest => //.
  by rewrite hi_first; apply: settled_high.
(* Its slope changes sign, so the equation slope = 0 can be solved for it. *)
have /sqnorm_gt0 /lt0r_neq0 curved : z ord0 != 0.
  apply: contraTneq (lt_trans lo_slope hi_slope) => z0.
  by rewrite /slope z0 !dot0l ltxx.
have [a a_first a_rest] := solve (- q ord0 / sqnorm (z ord0))
  (fun j => dot (z ord0) (z (next j)) / sqnorm (z ord0)).
have a_slope : slope z q a ord0 = 0.
  rewrite /slope dot_combination big_ord_recl a_first -/(sqnorm _).
  under eq_bigr do rewrite mulrAC (mulrC (dot _ _)).
  by rewrite -mulr_suml; name_unknowns; field.
have {}a_rest : rest_settled a.
  by move=> j; have := a_rest j; rewrite a_slope mulr0 subr0.
(* Monotonicity puts that solution between the two ends. *)
exists a; apply: first_and_rest => //; rewrite a_slope; apply: settled_flat.
have := first_monotone a_rest lo_rest (slope_monotone z q a lo).
have := first_monotone hi_rest a_rest (slope_monotone z q hi a).
rewrite a_slope lo_first hi_first !subr0 sub0r !pmulr_lge0 ?oppr_gt0 //.
by rewrite subr_ge0 => -> ->.
Qed.

Section OneEquation.
Variables (n : nat) (z : 'I_n.+1 -> 'cV[R]_m) (q y C : 'I_n.+1 -> R).

(** Without its bounds, the first variable absorbs the equation. *)
Lemma first_unbounded total : y ord0 != 0 -> (forall i, 0 <= C i) ->
  exists a b, [/\ \sum_i y i * a i = total, slope z q a ord0 + y ord0 * b = 0
    & forall j, settled (C (next j)) (a (next j))
                        (slope z q a (next j) + y (next j) * b)].
Proof.
move=> y_neq0 C_ge0.
have [z' [q' extend]] :=
  substitute z q (total / y ord0) (fun j => y (next j) / y ord0).
have [t t_settled] := box_program z' q' (fun j => C_ge0 (next j)).
have [a [a_first a_rest a_slope]] := extend t.
exists a, (- slope z q a ord0 / y ord0); split=> [||j].
- rewrite big_ord_recl a_first; under eq_bigr do rewrite mulrAC.
  by rewrite -mulr_suml; name_unknowns; field.
- by field.
- by have := t_settled j; rewrite a_rest a_slope; congr settled; field.
Qed.

Lemma equation_monotone a b a' b' : \sum_i y i * a i = \sum_i y i * a' i ->
  0 <= \sum_i (a i - a' i) *
              ((slope z q a i + y i * b) - (slope z q a' i + y i * b')).
Proof.
move=> same_total; apply: le_trans (slope_monotone z q a a') _.
apply: (le_by_gap (((\sum_i y i * a i) - (\sum_i y i * a' i)) * (b - b'))).
  by rewrite same_total subrr mul0r.
by rewrite -!sumrB mulr_suml; apply: eq_bigr => i _; ring.
Qed.

End OneEquation.

(** Here [f] is any point of the box, and [b] is the equation's multiplier. *)
Lemma equation_program n (z : 'I_n -> 'cV[R]_m) (q y C f : 'I_n -> R) :
  (forall i, y i != 0) -> (forall i, 0 <= f i <= C i) ->
  exists a b, \sum_i y i * a i = \sum_i y i * f i
           /\ forall i, settled (C i) (a i) (slope z q a i + y i * b).
Proof.
elim: n => [|n IH] in z q y C f * => y_neq0 f_box.
  by exists f, 0; split=> //; case.
have C_ge0 i : 0 <= C i by have /andP[] := f_box i; apply: le_trans.
have [a [b [a_total a_slope a_rest]]] :=
  first_unbounded z q (\sum_i y i * f i) (y_neq0 ord0) C_ge0.
have [inside|outside] := boolP (0 <= a ord0 <= C ord0).
  by exists a, b; split=> //; apply: first_and_rest => //; rewrite a_slope.
(* Otherwise fix the first variable at the end that it overshoots. *)
have [e [t [t_unit e_between e_settled]]] := crossing (f_box ord0) outside.
pose f' i := t * a i + (1 - t) * f i.
have f'_box j : 0 <= f' (next j) <= C (next j).
  by apply: interval_convex => //; case: (a_rest j).
have f'_total : \sum_i y i * f' i = \sum_i y i * f i.
  under eq_bigr do rewrite mulrDr !(mulrCA (y _)).
  by rewrite big_split -!mulr_sumr /= a_total; name_unknowns; ring.
have [z' [q' extend]] := substitute z q e (fun=> 0).
have [s [b' [s_total s_settled]]] :=
  IH z' q' _ _ _ (fun j => y_neq0 (next j)) f'_box.
have [a' [a'_first a'_rest a'_slope]] := extend s.
have {}a'_first : a' ord0 = e.
  by rewrite a'_first big1 ?subr0 // => j _; rewrite mul0r.
have a'_total : \sum_i y i * a' i = \sum_i y i * f i.
  rewrite -f'_total !big_ord_recl -s_total a'_first e_between.
  by congr (_ + _); apply: eq_bigr => j _; rewrite a'_rest.
have a'_settled j : settled (C (next j)) (a' (next j))
                            (slope z q a' (next j) + y (next j) * b').
  by have := s_settled j; rewrite a'_rest a'_slope mul0r subr0.
exists a', b'; split=> //; apply: first_and_rest => //.
rewrite -a_total in a'_total.
have := equation_monotone z q b' b a'_total.
move/(first_monotone (C := C)) => /(_ a'_settled a_rest).
by rewrite a_slope subr0 a'_first; apply: e_settled.
Qed.

End ManyVariables.
