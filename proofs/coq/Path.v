(** Theorem 19: the optimum is piecewise linear in C. *)

From mathcomp Require Import all_ssreflect all_algebra ring.
From SVM Require Import Definitions Basics QuadraticProgram Duality.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section OneSample.
Variables (R : realFieldType) (t : R).
Hypothesis t_unit : 0 <= t <= 1.

Lemma mix_le a a' b b' : a <= a' -> b <= b' -> mix t a b <= mix t a' b'.
Proof.
by case/andP: t_unit => t_ge0 t_le1 first second; rewrite ler_add ?ler_wpmul2l ?subr_ge0.
Qed.

Lemma mix_same a : mix t a a = a.
Proof. by rewrite /mix; ring. Qed.

Lemma mix_settled c0 c1 a0 a1 g0 g1 : settled c0 a0 g0 -> settled c1 a1 g1 ->
  [\/ a0 = 0 /\ a1 = 0, g0 = 0 /\ g1 = 0 | a0 = c0 /\ a1 = c1] ->
  (0 < c0) = (0 < c1) -> settled (mix t c0 c1) (mix t a0 a1) (mix t g0 g1).
Proof.
move=> [/andP[a0_ge a0_le] below0 above0] [/andP[a1_ge a1_le] below1 above1] kind alike.
have box : 0 <= mix t a0 a1 <= mix t c0 c1 by rewrite -{1}(mix_same 0) !mix_le.
have costly : 0 < mix t c0 c1 -> 0 < c0 /\ 0 < c1.
  rewrite -alike; suff /[apply] : 0 < mix t c0 c1 -> 0 < c0 by [].
  apply: contraTT => free; move: (free); rewrite {1}alike -!leNgt in free * => ?.
  by rewrite -(mix_same 0) mix_le.
case: kind box below0 above0 below1 above1 => -[-> ->]; rewrite ?mix_same //.
- move=> box below0 _ below1 _; split; rewrite ?ltxx // => /costly[/below0 ? /below1 ?].
  by rewrite -(mix_same 0) mix_le.
- move=> box _ above0 _ above1; split; rewrite ?ltxx // => /costly[/above0 ? /above1 ?].
  by rewrite -(mix_same 0) mix_le.
Qed.

End OneSample.

Section Path.
Variables (R : realFieldType) (n m : nat) (bias : bool).
Variables (phi : 'I_n -> 'cV[R]_m) (y s : 'I_n -> R).
Hypothesis y_labels : labels y.
Hypothesis s_ge0 : forall i, 0 <= s i.
Implicit Types (w : 'cV[R]_m) (C b t : R) (alpha delta : 'I_n -> R).

Local Notation margin := (margin phi y).
Local Notation costs C := (fun i => C * s i).
Local Notation optimum C := (soft_optimum bias phi y (costs C)).

Definition optimal_pair C w b alpha :=
  optimum C w b /\ dual_optimum bias phi y (costs C) alpha.

(** Kind 0 has no multiplier, kind 1 is on the margin, and kind 2 is at its
    bound. A sample can be of two kinds at once, as it is at a breakpoint. *)
Definition has_kinds (kinds : {ffun 'I_n -> 'I_3}) C w b alpha := forall i,
  match nat_of_ord (kinds i) with
  | 0%N => alpha i = 0 | 1%N => margin w b i = 1 | _ => alpha i = C * s i end.

Lemma pair_kkt C w b alpha : 0 < C ->
  optimal_pair C w b alpha -> kkt bias phi y (costs C) w b alpha.
Proof. by move=> /ltW C_ge0 []; apply: optimal_kkt => // i; rewrite mulr_ge0. Qed.

Lemma weights_linear a c alpha delta :
  dual_weights phi y (fun i => a * alpha i + c * delta i) =
  a *: dual_weights phi y alpha + c *: dual_weights phi y delta.
Proof.
by rewrite !scaler_sumr -big_split; apply: eq_bigr => i _; rewrite scalerDl -!scalerA.
Qed.

Lemma balanced_linear a c alpha delta : balanced bias y alpha -> balanced bias y delta ->
  balanced bias y (fun i => a * alpha i + c * delta i).
Proof.
move=> first second with_bias; under eq_bigr do rewrite mulrDr !(mulrCA (y _)).
by rewrite big_split -!mulr_sumr /= first // second // !mulr0 addr0.
Qed.

(** Theorem 19. If optimal pairs at two values of C have the same kinds of
    sample, each point of the segment between is optimal, with those kinds. *)
Theorem path_segment kinds C0 w0 b0 alpha0 C1 w1 b1 alpha1 t :
  0 < C0 -> optimal_pair C0 w0 b0 alpha0 -> has_kinds kinds C0 w0 b0 alpha0 ->
  0 < C1 -> optimal_pair C1 w1 b1 alpha1 -> has_kinds kinds C1 w1 b1 alpha1 ->
  0 <= t <= 1 ->
  let w := (1 - t) *: w0 + t *: w1 in let alpha i := mix t (alpha0 i) (alpha1 i) in
  optimal_pair (mix t C0 C1) w (mix t b0 b1) alpha /\
  has_kinds kinds (mix t C0 C1) w (mix t b0 b1) alpha.
Proof.
move=> C0_gt0 /(pair_kkt C0_gt0)[b0_ok balance0 w0_eq signs0] kinds0.
move=> C1_gt0 /(pair_kkt C1_gt0)[b1_ok balance1 w1_eq signs1] kinds1 t_unit w alpha.
have marginE i : margin w (mix t b0 b1) i = mix t (margin w0 b0 i) (margin w1 b1 i).
  by rewrite /Definitions.margin /mix dotDl !dotZl; ring.
split=> [|i]; last first.
  move: (kinds0 i) (kinds1 i); rewrite marginE /alpha.
  by case: (nat_of_ord _) => [|[|_]] -> ->; rewrite /mix; ring.
apply: kkt_optimal; split=> [none|||i].
- by rewrite b0_ok // b1_ok // mix_same.
- exact: balanced_linear.
- by rewrite weights_linear -w0_eq -w1_eq.
rewrite marginE; suff : settled (mix t (C0 * s i) (C1 * s i)) (alpha i)
    (mix t (margin w0 b0 i - 1) (margin w1 b1 i - 1)).
  by congr settled; rewrite /mix; ring.
apply: (mix_settled t_unit (signs0 i) (signs1 i)); last by rewrite !pmulr_rgt0.
move: (kinds0 i) (kinds1 i).
by case: (nat_of_ord _) => [|[|_]] -> ->; [apply: Or31 | apply: Or32 | apply: Or33];
  rewrite ?subrr.
Qed.

(** The positive values of C at which some optimal pair has these kinds. *)
Definition piece kinds C :=
  0 < C /\ exists w b alpha, optimal_pair C w b alpha /\ has_kinds kinds C w b alpha.

(** Theorem 19. The 3^n pieces cover every C > 0. Each is an interval, and on
    it the optimal w is straight. *)
Theorem path_is_piecewise_linear :
  (forall C, 0 < C -> exists kinds, piece kinds C) /\
  forall kinds C0 C1 t, piece kinds C0 -> piece kinds C1 -> 0 <= t <= 1 ->
    piece kinds (mix t C0 C1) /\
    forall w0 b0 w1 b1 w b, optimum C0 w0 b0 -> optimum C1 w1 b1 ->
      optimum (mix t C0 C1) w b -> w = (1 - t) *: w0 + t *: w1.
Proof.
have unique C w b alpha w' b' : 0 < C -> optimal_pair C w b alpha -> optimum C w' b' -> w' = w.
  move=> C_gt0 [primal dual] primal'; have [_ _ -> _] := pair_kkt C_gt0 (conj primal dual).
  by have [] := pair_kkt C_gt0 (conj primal' dual).
split=> [C C_gt0|kinds C0 C1 t].
  have [w [b [alpha conditions]]] :=
    kkt_exists bias phi y_labels (fun i => mulr_ge0 (ltW C_gt0) (s_ge0 i)).
  exists [ffun i => if alpha i <= 0 then ord0 else
                    if alpha i < C * s i then Ordinal (isT : 1 < 3)%N else ord_max].
  split=> //; exists w, b, alpha; split=> [|i]; first exact: kkt_optimal.
  have [_ _ _ /(_ i)[/andP[alpha_ge0 alpha_le] below above]] := conditions; rewrite ffunE.
  have [?|/above le1] := lerP (alpha i) 0; first exact/le_anti/andP.
  have [/below ge1|?] := ltrP (alpha i) (C * s i); last exact/le_anti/andP.
  exact/subr0_eq/le_anti/andP.
move=> [C0_gt0 [u0 [c0 [a0 [pair0 kinds0]]]]] [C1_gt0 [u1 [c1 [a1 [pair1 kinds1]]]]] t_unit.
have [pair same] := path_segment C0_gt0 pair0 kinds0 C1_gt0 pair1 kinds1 t_unit.
have C_gt0 : 0 < mix t C0 C1.
  apply: lt_le_trans (@mix_le _ t t_unit (Num.min C0 C1) _ (Num.min C0 C1) _ _ _);
    by rewrite ?mix_same ?lt_minr ?C0_gt0 ?le_minl ?lexx ?orbT.
split=> [|w0 b0 w1 b1 w b]; first by split=> //; do 3!eexists; split; [apply: pair |].
move=> /(unique _ _ _ _ _ _ C0_gt0 pair0) -> /(unique _ _ _ _ _ _ C1_gt0 pair1) ->.
exact: unique C_gt0 pair.
Qed.

(** Theorem 19. The last piece. If alpha can grow with C at rates [delta] that
    suit the margins and leave w alone, then w and b stay optimal for ever. *)
Theorem path_ends C w b alpha delta t : 0 < C -> optimal_pair C w b alpha ->
  dual_feasible bias y s delta -> dual_weights phi y delta = 0 ->
  (forall i, (delta i < s i -> 1 <= margin w b i) /\ (0 < delta i -> margin w b i <= 1)) ->
  0 <= t -> optimal_pair (C + t) w b (fun i => 1 * alpha i + t * delta i).
Proof.
move=> C_gt0 /(pair_kkt C_gt0)[b_ok balance w_eq signs] [balance' box] still suits t_ge0.
apply: kkt_optimal; split=> // [||i]; first exact: balanced_linear.
  by rewrite weights_linear still scaler0 addr0 scale1r.
have [/andP[alpha_ge0 alpha_le] below above] := signs i; have [up down] := suits i.
have /andP[delta_ge0 delta_le] := box i; rewrite mul1r mulrDl; split.
- by rewrite addr_ge0 ?mulr_ge0 // ler_add // ler_wpmul2l.
- have [/below //|full] := ltrP (alpha i) (C * s i).
  have [/up|fast] := ltrP (delta i) (s i); first by rewrite subr_ge0.
  by rewrite ltNge ler_add // ler_wpmul2l.
- have [/above //|none] := ltrP 0 (alpha i).
  have [/down|slow] := ltrP 0 (delta i); first by rewrite subr_le0.
  by rewrite ltNge ler_naddl // mulr_ge0_le0.
Qed.

End Path.
