(** The engine behind theorems 8, 10 and 17: the convex quadratic

      1/2 |sum_i a_i z_i|^2 + sum_i q_i a_i

    has a Karush-Kuhn-Tucker point on the box 0 <= a <= C, cut by any number of
    linear equations. The proof is an induction on the number of variables. It
    uses no compactness, so it holds in every ordered field. *)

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

(** The equations fix [combination a y], and [b] holds their multipliers. *)
Lemma equations_monotone n k (z : 'I_n -> 'cV[R]_m) q (y : 'I_n -> 'cV[R]_k) a b a' b' :
  combination a y = combination a' y ->
  0 <= \sum_i (a i - a' i) *
              ((slope z q a i + dot b (y i)) - (slope z q a' i + dot b' (y i))).
Proof.
move=> same; apply: le_trans (slope_monotone z q a a') _.
apply: (le_by_gap (dot (b - b') (combination a y) - dot (b - b') (combination a' y))).
  by rewrite same subrr.
by rewrite !dot_combination -!sumrB; apply: eq_bigr => i _; rewrite !dot_linear; ring.
Qed.

(** Here [f] is any point of the box. *)
Definition solvable n k (C : 'I_n -> R) :=
  forall (z : 'I_n -> 'cV[R]_m) q (y : 'I_n -> 'cV[R]_k) f,
  (forall i, 0 <= f i <= C i) ->
  exists a b, combination a y = combination f y
           /\ forall i, settled (C i) (a i) (slope z q a i + dot b (y i)).

Section Step.
Variables (n k : nat) (z : 'I_n.+1 -> 'cV[R]_m) (q C : 'I_n.+1 -> R).
Variable y : 'I_n.+1 -> 'cV[R]_k.
Hypothesis smaller : solvable k (fun j => C (next j)).

Local Notation G a b i := (slope z q a i + dot b (y i)).
Let rest_in_box (f : 'I_n.+1 -> R) := forall j, 0 <= f (next j) <= C (next j).
Let rest_settled (a : 'I_n.+1 -> R) b :=
  forall j, settled (C (next j)) (a (next j)) (G a b (next j)).

(** Tie the first variable to the others, and solve for those. *)
Lemma tie_first (c : 'I_n -> R) f : rest_in_box f -> exists a b,
  [/\ a ord0 + (\sum_j c j * a (next j)) = f ord0 + (\sum_j c j * f (next j)),
      combination a y = combination f y
    & forall j, settled (C (next j)) (a (next j)) (G a b (next j) - c j * G a b ord0)].
Proof.
move=> f_box; pose y' j := y (next j) - c j *: y ord0.
have splitE a : combination a y =
    (a ord0 + (\sum_j c j * a (next j))) *: y ord0 + combination (fun j => a (next j)) y'.
  rewrite /combination big_ord_recl scalerDl -addrA scaler_suml -big_split /=.
  congr (_ + _); apply: eq_bigr => j _.
  by rewrite scalerBr scalerA mulrC addrC subrK.
have [z' [q' extend]] := substitute z q (f ord0 + (\sum_j c j * f (next j))) c.
have [t [b [t_total t_settled]]] := smaller z' q' y' f_box.
have [a [a_first a_rest a_slope]] := extend t.
exists a, b; split=> [||j]; first by rewrite a_first subrK.
  rewrite !splitE a_first subrK -t_total; congr (_ + _).
  by apply: eq_bigr => j _; rewrite a_rest.
by have := t_settled j; rewrite a_rest a_slope /y' !dot_linear; congr settled; ring.
Qed.

Lemma fix_first f : rest_in_box f -> exists a b,
  [/\ a ord0 = f ord0, combination a y = combination f y & rest_settled a b].
Proof.
case/(tie_first (fun=> 0)) => a [b [+ total rest]].
rewrite -!mulr_sumr !mul0r !addr0 => first; exists a, b; split=> // j.
by have := rest j; rewrite mul0r subr0.
Qed.

(** A first variable that is in no equation can be given any value. *)
Lemma move_first f t : y ord0 = 0 -> exists f' : 'I_n.+1 -> R,
  [/\ f' ord0 = t, forall j, f' (next j) = f (next j)
    & combination f' y = combination f y].
Proof.
move=> y0; exists (fun i => if i == ord0 then t else f i); split=> //.
by apply: eq_bigr => i _; case: eqP => // ->; rewrite y0 !scaler0.
Qed.

(** Without its bounds, the first variable can be brought to the slope 0. *)
Lemma free_first f : y ord0 != 0 \/ z ord0 != 0 -> rest_in_box f -> exists a b,
  [/\ G a b ord0 = 0, combination a y = combination f y & rest_settled a b].
Proof.
have [y0 [//|] /sqnorm_gt0 /lt0r_neq0 curved f_box|] := eqVneq (y ord0) 0; last first.
  (* It is in some equation, whose multiplier absorbs its slope. *)
  move=> /sqnorm_gt0 /lt0r_neq0 y_neq0 _.
  case/(tie_first (fun j => dot (y ord0) (y (next j)) / sqnorm (y ord0))).
  move=> a [b [_ total rest]]; exists a, (b - (G a b ord0 / sqnorm (y ord0)) *: y ord0).
  split=> // [|j]; first by rewrite !dot_linear -/(sqnorm _); field.
  by have := rest j; rewrite !dot_linear; congr settled; field.
(* It is in none, and the equation slope = 0 can be solved for it. *)
pose c j := dot (z ord0) (z (next j)) / sqnorm (z ord0).
have slopeE a : slope z q a ord0 =
    (a ord0 + (\sum_j c j * a (next j))) * sqnorm (z ord0) + q ord0.
  rewrite /slope dot_combination big_ord_recl mulrDl mulr_suml; congr (_ + _ + _).
  by apply: eq_bigr => j _; rewrite /c; field.
have [f' [f'_first f'_rest <-]] :=
  move_first f (- q ord0 / sqnorm (z ord0) - (\sum_j c j * f (next j))) y0.
have [j|a [b [first total rest]]] := @tie_first c f'; first by rewrite f'_rest.
have flat : G a b ord0 = 0.
  rewrite y0 dot0r slopeE first f'_first; under [X in _ - _ + X]eq_bigr do rewrite f'_rest.
  by rewrite subrK; field.
by exists a, b; split=> // j; have := rest j; rewrite flat mulr0 subr0.
Qed.

End Step.

Lemma equations_program n k (C : 'I_n -> R) : solvable k C.
Proof.
elim: n => [|n IH] in C * => z q y f f_box; first by exists f, 0; split=> //; case.
have {IH} smaller := IH (fun j => C (next j)); have rest_box j := f_box (next j).
have [/andP[/eqP y0 /eqP z0]|/nandP matters] := boolP ((y ord0 == 0) && (z ord0 == 0)).
  (* The first variable has a constant slope, so it goes to one end. *)
  have [e e_settled] : exists e, settled (C ord0) e (q ord0).
    have C_ge0 : 0 <= C ord0 by have /andP[] := f_box ord0; apply: le_trans.
    by case/orP: (le_total 0 (q ord0)); eexists; [apply: settled_low | apply: settled_high].
  have [f' [f'_first f'_rest <-]] := move_first f e y0.
  have [j|a [b [first total rest]]] := @fix_first _ _ z q _ y smaller f'.
    by rewrite f'_rest.
  exists a, b; split=> //; apply: first_and_rest => //.
  by rewrite first f'_first /slope y0 z0 dot0l dot0r add0r addr0.
have [a [b [a_slope a_total a_rest]]] := free_first q smaller matters rest_box.
have [inside|outside] := boolP (0 <= a ord0 <= C ord0).
  by exists a, b; split=> //; apply: first_and_rest => //; rewrite a_slope.
(* Otherwise fix the first variable at the end that it overshoots. *)
have [e [t [t_unit e_between e_settled]]] := crossing (f_box ord0) outside.
pose f' i := t * a i + (1 - t) * f i.
have f'_total : combination f' y = combination f y.
  rewrite [LHS]/combination; under eq_bigr do rewrite scalerDl -!scalerA.
  by rewrite big_split -!scaler_sumr /= [X in t *: X]a_total -scalerDl addrC subrK scale1r.
have [j|a' [b' [a'_first a'_total a'_rest]]] := @fix_first _ _ z q _ y smaller f'.
  by apply: interval_convex => //; case: (a_rest j).
rewrite f'_total in a'_total; exists a', b'; split=> //; apply: first_and_rest => //.
rewrite -a_total in a'_total; have := equations_monotone z q b' b a'_total.
move/(first_monotone (C := C)) => /(_ a'_rest a_rest).
by rewrite a_slope subr0 a'_first /f' -e_between; apply: e_settled.
Qed.

Lemma box_program n (z : 'I_n -> 'cV[R]_m) q C : (forall i, 0 <= C i) ->
  exists a, forall i, settled (C i) (a i) (slope z q a i).
Proof.
move=> C_ge0; have [i|a [b [_ signs]]] := @equations_program n 0 C z q (fun=> 0) C.
  by rewrite C_ge0 lexx.
by exists a => i; have := signs i; rewrite dot0r addr0.
Qed.

Lemma equation_program n (z : 'I_n -> 'cV[R]_m) (q y C f : 'I_n -> R) :
  (forall i, 0 <= f i <= C i) ->
  exists a b, \sum_i y i * a i = \sum_i y i * f i
           /\ forall i, settled (C i) (a i) (slope z q a i + y i * b).
Proof.
move=> /(equations_program z q (fun i => const_mx (y i) : 'cV_1)) [a [b [total signs]]].
have totalE c : \sum_i y i * c i = combination c (fun i => const_mx (y i) : 'cV_1) 0 0.
  by rewrite summxE; apply: eq_bigr => i _; rewrite !mxE mulrC.
exists a, (b 0 0); split=> [|i]; first by rewrite !totalE total.
by have := signs i; rewrite dot_scalar mxE mulrC.
Qed.

End ManyVariables.
