(** Linear algebra on lists of fractions that Coq can run quickly, and what it
    means in an ordered field. Nothing is reduced to lowest terms: a vector is
    put over one denominator, so that a product needs whole numbers alone. *)

From Coq Require Import ZArith QArith.
From mathcomp Require Import all_ssreflect all_algebra ssrZ zify ring.
From SVM Require Import Definitions Claims.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.

Definition denominator v := foldr (fun q => Z.lcm (Zpos (Qden q))) (Zpos 1) v.
Definition over d q := Z.mul (Qnum q) (Z.div d (Zpos (Qden q))).
Definition cleared v := let d := denominator v in (map (over d) v, d).

Fixpoint whole_dot u v :=
  if (u, v) is (s :: u, t :: v) then Z.add (Z.mul s t) (whole_dot u v) else Z0.
Definition cleared_dot u v := Qmake (whole_dot u.1 v.1) (Z.to_pos (Z.mul u.2 v.2)).

Definition inner u v := cleared_dot (cleared u) (cleared v).
Definition times rows v :=
  let c := cleared v in [seq cleared_dot (cleared row) c | row <- rows].
Definition transposed d rows := mkseq (fun j => [seq nth (0 : Q) row j | row <- rows]) d.

Local Open Scope ring_scope.

Lemma denominator_gt0 v : Z.lt Z0 (denominator v).
Proof.
elim: v => //= q v; set d := Zpos _.
by have := Z.lcm_nonneg d (denominator v); have := Z.lcm_eq_0 d (denominator v); lia.
Qed.

Lemma denominator_divides v i : Z.divide (Zpos (Qden (nth (Qmake 0 1) v i))) (denominator v).
Proof.
elim: v i => [|q v IH] [|i]; try exact: Z.divide_1_l.
- exact: Z.divide_lcm_l.
- exact: Z.divide_trans (IH i) (Z.divide_lcm_r _ _).
Qed.

Section Meaning.
Variable R : realFieldType.
Local Notation integer := (integer R).
Local Notation number := (number R).
Local Notation entry := (entry R).

Lemma integerD s t : integer (Z.add s t) = integer s + integer t.
Proof. by rewrite -intrD; congr (_%:~R); lia. Qed.

Lemma integerM s t : integer (Z.mul s t) = integer s * integer t.
Proof. by rewrite -intrM; congr (_%:~R); lia. Qed.

Lemma integer_le s t : (integer s <= integer t) = Z.leb s t.
Proof. by rewrite ler_int; lia. Qed.

Lemma integer_gt0 t : Z.lt Z0 t -> 0 < integer t.
Proof. by rewrite ltr0z; lia. Qed.

Lemma integer_neq0 t : Z.lt Z0 t -> integer t != 0.
Proof. by move/integer_gt0/gt_eqF->. Qed.

Lemma number0 : number (Qmake 0 1) = 0.
Proof. exact: mul0r. Qed.

Lemma number1 : number (Qmake 1 1) = 1.
Proof. exact: divr1. Qed.

Lemma number_half : number (Qmake 1 2) = 2^-1.
Proof. exact: mul1r. Qed.

Lemma numberM q r : number (Qmult q r) = number q * number r.
Proof. by rewrite mulf_div -!integerM. Qed.

Lemma numberD q r : number (Qplus q r) = number q + number r.
Proof. by rewrite addf_div ?integer_neq0 // -!integerM -integerD. Qed.

Lemma number_le q r : Qle_bool q r = (number q <= number r).
Proof.
rewrite ler_pdivr_mulr ?integer_gt0 // mulrAC ler_pdivl_mulr ?integer_gt0 //.
by rewrite -!integerM integer_le.
Qed.

Lemma number_eq q r : Qeq_bool q r -> number q = number r.
Proof.
move/Qeq_bool_eq; rewrite /Qeq => same; apply/le_anti.
by rewrite -!number_le /Qle_bool same Z.leb_refl.
Qed.

Lemma entry_nil i : entry [::] i = 0.
Proof. by rewrite /Claims.entry nth_nil number0. Qed.

Lemma entry_mkseq f n (i : 'I_n) : entry (mkseq f n) i = number (f i).
Proof. by rewrite /Claims.entry nth_mkseq. Qed.

Lemma whole_dotE n u v : (size v <= n)%N ->
  integer (whole_dot u v) = \sum_(j < n) integer (nth Z0 u j) * integer (nth Z0 v j).
Proof.
elim: u v n => [|s u IH] v n; first by rewrite big1 // => j _; rewrite nth_nil mul0r.
case: v => [|t v]; first by rewrite big1 // => j _; rewrite nth_nil mulr0.
by case: n => // n fits; rewrite big_ord_recl /= integerD integerM (IH v n).
Qed.

Lemma clearedE v j : integer (nth Z0 (cleared v).1 j) = entry v j * integer (denominator v).
Proof.
rewrite /Claims.entry /=; have [inside|outside] := ltnP j (size v); last first.
  by rewrite !nth_default ?size_map // number0 mul0r.
rewrite (nth_map (Qmake 0 1)) // /over; have [k ->] := denominator_divides v j.
by rewrite Z.div_mul // !integerM mulrCA divfK ?integer_neq0 // mulrC.
Qed.

Lemma innerE n u v : (size v <= n)%N ->
  number (inner u v) = \sum_(j < n) entry u j * entry v j.
Proof.
move=> fits; have u_gt0 := denominator_gt0 u; have v_gt0 := denominator_gt0 v.
rewrite [LHS]/Claims.number [Qnum _]/= [Qden _]/= Z2Pos.id; last exact: Z.mul_pos_pos.
rewrite (@whole_dotE n) ?size_map // mulr_suml; apply: eq_bigr => j _.
by rewrite !clearedE mulrACA -integerM mulfK // integer_neq0 //; apply: Z.mul_pos_pos.
Qed.

Lemma timesE n rows v i : (size v <= n)%N ->
  entry (times rows v) i = \sum_(j < n) entry (nth [::] rows i) j * entry v j.
Proof.
move=> fits; rewrite [LHS]/Claims.entry; have [inside|outside] := ltnP i (size rows).
  by rewrite (nth_map [::]) // -innerE.
by rewrite !nth_default ?size_map // number0 big1 // => j _; rewrite entry_nil mul0r.
Qed.

Lemma vector_times m d rows v : (size v <= d)%N ->
  vector R m (times rows v) = table R m d rows *m vector R d v.
Proof.
move=> fits; apply/colP => i; rewrite !mxE (timesE _ _ fits).
by apply: eq_bigr => j _; rewrite !mxE.
Qed.

Lemma table_transposed m d rows : table R d m (transposed d rows) = (table R m d rows)^T.
Proof.
apply/matrixP => j i; rewrite !mxE nth_mkseq // /Claims.entry.
have [inside|outside] := ltnP i (size rows); first by rewrite (nth_map [::]).
by rewrite (nth_default _ outside) nth_nil nth_default ?size_map.
Qed.

End Meaning.
