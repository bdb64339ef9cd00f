(** The complex numbers over an ordered field, as pairs. Only theorem 15 uses
    them, and it needs no more than a commutative ring with conjugation. *)

From mathcomp Require Import all_ssreflect all_algebra ring.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Section Complex.
Variable R : realFieldType.

Record complex := Complex { re : R; im : R }.
Implicit Types (a : R) (u v : complex).

Definition real a := Complex a 0.
Definition conjugate u := Complex (re u) (- im u).
Definition sqmodulus u := re u ^+ 2 + im u ^+ 2.

Definition complex_opp u := Complex (- re u) (- im u).
Definition complex_add u v := Complex (re u + re v) (im u + im v).
Definition complex_mul u v :=
  Complex (re u * re v - im u * im v) (re u * im v + im u * re v).

Lemma complex_ext u v : re u = re v -> im u = im v -> u = v.
Proof. by case: u v => [? ?] [? ?] /= -> ->. Qed.

Lemma complex_pairK :
  cancel (fun u => (re u, im u)) (fun p => Complex p.1 p.2).
Proof. by case. Qed.

Canonical complex_eqType := EqType complex (CanEqMixin complex_pairK).
Canonical complex_choiceType :=
  ChoiceType complex (CanChoiceMixin complex_pairK).

Local Ltac by_parts := repeat intro; apply: complex_ext => /=; ring.

Lemma complex_addA : associative complex_add.
Proof. by by_parts. Qed.

Lemma complex_addC : commutative complex_add.
Proof. by by_parts. Qed.

Lemma complex_add0 : left_id (real 0) complex_add.
Proof. by by_parts. Qed.

Lemma complex_addN : left_inverse (real 0) complex_opp complex_add.
Proof. by by_parts. Qed.

Canonical complex_zmodType := ZmodType complex
  (ZmodMixin complex_addA complex_addC complex_add0 complex_addN).

Lemma complex_mulA : associative complex_mul.
Proof. by by_parts. Qed.

Lemma complex_mulC : commutative complex_mul.
Proof. by by_parts. Qed.

Lemma complex_mul1 : left_id (real 1) complex_mul.
Proof. by by_parts. Qed.

Lemma complex_mulD : left_distributive complex_mul complex_add.
Proof. by by_parts. Qed.

Lemma complex_one_neq0 : real 1 != 0.
Proof. by apply/eqP => -[] /eqP; rewrite oner_eq0. Qed.

Canonical complex_ringType := RingType complex (ComRingMixin
  complex_mulA complex_mulC complex_mul1 complex_mulD complex_one_neq0).
Canonical complex_comRingType := ComRingType complex complex_mulC.

Lemma real_morphism : rmorphism real.
Proof. by do ![split] => //; by_parts. Qed.

Canonical real_additive := Additive real_morphism.
Canonical real_rmorphism := RMorphism real_morphism.

Lemma conjugate_morphism : rmorphism conjugate.
Proof. by do ![split]; by_parts. Qed.

Canonical conjugate_additive := Additive conjugate_morphism.
Canonical conjugate_rmorphism := RMorphism conjugate_morphism.

Lemma re_sum (I : finType) (f : I -> complex) :
  re (\sum_i f i) = \sum_i re (f i).
Proof. exact: (big_morph re). Qed.

Lemma im_sum (I : finType) (f : I -> complex) :
  im (\sum_i f i) = \sum_i im (f i).
Proof. exact: (big_morph im). Qed.

Lemma conjugate_real a : conjugate (real a) = real a.
Proof. by by_parts. Qed.

Lemma conjugate_fixed u : conjugate u = u -> real (re u) = u.
Proof.
move=> /(congr1 im) /= /eqP; rewrite eq_sym -addr_eq0 -mulr2n mulrn_eq0 /=.
by move=> /eqP im0; apply: complex_ext.
Qed.

Lemma mul_conjugate u : u * conjugate u = real (sqmodulus u).
Proof. by rewrite /sqmodulus; by_parts. Qed.

Lemma sqmodulus_ge0 u : 0 <= sqmodulus u.
Proof. by rewrite addr_ge0 ?sqr_ge0. Qed.

Lemma sqmodulus_eq0 u : sqmodulus u = 0 -> u = 0.
Proof.
move/eqP; rewrite paddr_eq0 ?sqr_ge0 // !sqrf_eq0 => /andP[/eqP ? /eqP ?].
exact: complex_ext.
Qed.

Lemma sqmodulusM u v : sqmodulus (u * v) = sqmodulus u * sqmodulus v.
Proof. by rewrite /sqmodulus /=; ring. Qed.

Lemma sqmodulus_real a : sqmodulus (real a) = a ^+ 2.
Proof. by rewrite /sqmodulus /=; ring. Qed.

Lemma sqmodulus_conjugate u : sqmodulus (conjugate u) = sqmodulus u.
Proof. by rewrite /sqmodulus /= sqrrN. Qed.

Lemma sqmodulusX u k : sqmodulus (u ^+ k) = sqmodulus u ^+ k.
Proof.
elim: k => [|k IH]; first by rewrite !expr0 (sqmodulus_real 1) expr1n.
by rewrite !exprS sqmodulusM IH.
Qed.

Lemma complex_no_zero_divisor u v : u != 0 -> u * v = 0 -> v = 0.
Proof.
move=> u_neq0 /(congr1 sqmodulus) /eqP.
rewrite sqmodulusM (sqmodulus_real 0) expr0n mulf_eq0.
by case/orP=> /eqP /sqmodulus_eq0 // u0; rewrite u0 eqxx in u_neq0.
Qed.

End Complex.
