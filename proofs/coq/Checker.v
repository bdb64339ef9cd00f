(** Theorem 20: a test that Coq can run on one answer, and the proof that any
    answer which passes is right. Only Claims.v need be read, not the test. *)

From Coq Require Import ZArith QArith.
From mathcomp Require Import all_ssreflect all_algebra.
From SVM Require Import Definitions Basics QuadraticProgram Duality ZeroWeights.
From SVM Require Import Claims Fractions.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.

Section Test.
Variable p : svm.
Local Open Scope Q_scope.
Local Infix "<=?" := Qle_bool (at level 70) : Q_scope.
Local Notation n := (n_rows p).
Local Notation d := (n_inputs p).

Definition to_inputs w := if A p is Some rows then times (transposed d rows) w else w.
Definition to_features x := if A p is Some rows then times rows x else x.

(** With b as one more weight, a score is a single product. *)
Definition scores w b := times [seq 1 :: x | x <- X p] (b :: to_inputs w).

(** w is the sum of alpha y phi, and with a bias the classes' alphas balance. *)
Definition stationary w alpha :=
  let signed := mkseq (fun i => nth 0 alpha i * nth 0 (y p) i) n in
  let sum := to_features (times (transposed d (X p)) signed) in
  all (fun k => Qeq_bool (nth 0 w k) (nth 0 sum k)) (iota 0 (n_features p))
  && (bias p ==> Qeq_bool (inner (y p) alpha) 0).

(** The conditions on a row of weight s, multiplier a and margin t. *)
Definition row_fits s a t :=
  [&& 0 <=? a, (a <=? 0) || (t <=? 1)
    & if C p is Soft c then (a <=? c * s) && ((c * s <=? a) || (1 <=? t))
      else if s <=? 0 then a <=? 0 else 1 <=? t].

Definition check_optimum a :=
  let f := scores (w a) (b a) in
  [&& bias p || Qeq_bool (b a) 0, stationary (w a) (alpha a),
      all (fun i => row_fits (weight p i) (nth 0 (alpha a) i) (nth 0 (y p) i * nth 0 f i))
          (iota 0 n)
    & Qeq_bool (value a + inner (w a) (w a) * (1 # 2)) (inner (mkseq (fun=> 1) n) (alpha a))].

Definition check_witness a :=
  [&& if C p is Hard then true else false, stationary [::] (mu a),
      all (fun i => (0 <=? nth 0 (mu a) i) && ((weight p i <=? 0) ==> (nth 0 (mu a) i <=? 0)))
          (iota 0 n)
    & ~~ all (fun i => nth 0 (mu a) i <=? 0) (iota 0 n)].

Definition check answer :=
  well_formed p answer &&
  match answer with Optimum a => check_optimum a | Witness a => check_witness a end.

End Test.

Local Open Scope ring_scope.

Lemma all_indices n (test : pred nat) : reflect (forall i : 'I_n, test i) (all test (iota 0 n)).
Proof.
apply: (iffP allP) => holds i; first by apply: holds; rewrite mem_iota /=.
by rewrite mem_iota /= => inside; apply: (holds (Ordinal inside)).
Qed.

Section Soundness.
Variables (R : realFieldType) (p : svm).
Local Notation n := (n_rows p).
Local Notation d := (n_inputs p).
Local Notation number := (number R).
Local Notation phi := (features R p).
Local Notation by_row := (by_row R p).
Local Notation by_feature := (by_feature R p).
Local Notation labels := (by_row (y p)).

Lemma identityE k : \matrix_(i < k, j < k) (i == j :> nat)%:R = 1%:M :> 'M[R]_k.
Proof. by apply/matrixP => i j; rewrite !mxE. Qed.

Lemma to_inputsE w : size w = n_features p ->
  size (to_inputs p w) = d /\ vector R d (to_inputs p w) = (feature_map R p)^T *m by_feature w.
Proof.
rewrite /to_inputs /feature_map /Claims.by_feature /n_features; case: (A p) => [rows|] fits.
  by rewrite size_map size_mkseq (vector_times _ _ _ (eq_leq fits)) table_transposed.
by rewrite identityE trmx1 mul1mx.
Qed.

Lemma to_featuresE x : size x = d ->
  by_feature (to_features p x) = feature_map R p *m vector R d x.
Proof.
rewrite /to_features /feature_map /Claims.by_feature /n_features; case: (A p) => [rows|] fits.
  exact: vector_times (eq_leq fits).
by rewrite identityE mul1mx.
Qed.

Lemma scoresE w b (i : 'I_n) : size w = n_features p ->
  entry R (scores p w b) i = dot (by_feature w) (phi i) + number b.
Proof.
case/to_inputsE => fits z_eq; rewrite dotC dot_mulmx -z_eq (@timesE _ d.+1) /= ?fits //.
rewrite (nth_map [::]) // big_ord_recl addrC; congr (_ + _).
  by apply: eq_bigr => j _; rewrite !mxE.
by rewrite /entry /= number1 mul1r.
Qed.

Lemma stationaryP w alpha : size alpha = n -> stationary p w alpha ->
  by_feature w = dual_weights phi labels (by_row alpha) /\
  balanced (bias p) labels (by_row alpha).
Proof.
move=> fits /andP[/all_indices same /implyP balance]; split; last first.
  by move/balance/(number_eq R); rewrite (innerE _ _ (eq_leq fits)) number0.
move: same; set sum := to_features _ _ => same.
have -> : by_feature w = by_feature sum.
  by apply/colP => k; rewrite !mxE; apply: number_eq.
rewrite to_featuresE; last by rewrite size_map size_mkseq.
rewrite (@vector_times _ _ n) ?size_mkseq // table_transposed /dual_weights /combination.
under eq_bigr do rewrite scalerA scalemxAr.
rewrite -mulmx_sumr; congr (_ *m _); apply/colP => j; rewrite summxE mxE.
by apply: eq_bigr => i _; rewrite !mxE entry_mkseq numberM mulrC.
Qed.

Lemma row_fitsP s a t : row_fits p s a t ->
  let: (s, a, t) := (number s, number a, number t) in
  [/\ 0 <= a, 0 < a -> t <= 1
    & if C p is Soft c then a <= number c * s /\ (a < number c * s -> 1 <= t)
      else if 0 < s then is_true (1 <= t) else a = 0].
Proof.
rewrite /row_fits !(number_le R) number0 number1 => /and3P[a_ge0 above rest].
split=> //; first by rewrite ltNge; case/orP: above => ->.
case: (C p) rest => [c|]; last by case: leP => // _ a_le0; apply/le_anti; rewrite a_le0.
by rewrite !(number_le R) numberM ltNge => /andP[-> /orP[]->].
Qed.

Section Optimum.
Variable a : optimum.
Hypotheses (w_fits : size (w a) = n_features p) (alpha_fits : size (alpha a) = n).
Hypothesis passes : check_optimum p a.
Local Notation w := (by_feature (w a)).
Local Notation b := (number (b a)).
Local Notation alpha := (by_row (alpha a)).

Lemma optimum_is_stationary :
  [/\ bias_allowed (bias p) b, balanced (bias p) labels alpha,
      w = dual_weights phi labels alpha & dual_objective phi labels alpha = number (value a)].
Proof.
case/and4P: passes => b_ok /(stationaryP alpha_fits)[w_eq balance] _ /(number_eq R).
rewrite numberD numberM number_half (innerE _ _ (eq_leq w_fits)).
rewrite (innerE _ _ (eq_leq alpha_fits)) => total; split=> //.
  by move/negbTE=> none; move: b_ok; rewrite none => /(number_eq R); rewrite number0.
rewrite dual_objectiveE -w_eq; apply/eqP; rewrite subr_eq; apply/eqP.
under eq_bigr => i _ do rewrite -[alpha i]mul1r -(number1 R) -(entry_mkseq R (fun=> Qmake 1 1) i).
by rewrite -total; congr (_ + _ / 2); apply: eq_bigr => k _; rewrite mxE.
Qed.

Lemma optimum_fits_row i : let t := margin phi labels w b i in
  [/\ 0 <= alpha i, 0 < alpha i -> t <= 1
    & if C p is Soft _ then alpha i <= costs R p i /\ (alpha i < costs R p i -> 1 <= t)
      else if present R p i then is_true (1 <= t) else alpha i = 0].
Proof.
case/and4P: passes => _ _ /all_indices/(_ i)/row_fitsP + _.
by rewrite numberM -/(entry R (scores _ _ _) i) scoresE // /costs; case: (C p).
Qed.

Lemma soft_is_sound c : C p = Soft c ->
  [/\ soft_optimum (bias p) phi labels (costs R p) w b,
      soft_objective phi labels (costs R p) w b = number (value a)
    & dual_optimum (bias p) phi labels (costs R p) alpha].
Proof.
move=> soft; have [b_ok balance w_eq <-] := optimum_is_stationary.
have conditions : kkt (bias p) phi labels (costs R p) w b alpha.
  split=> // i; have [a_ge0 above] := optimum_fits_row i; rewrite soft => -[a_le below].
  by split; rewrite ?a_ge0 ?subr_ge0 ?subr_le0.
by have [? ?] := kkt_optimal conditions; have [_ _ ?] := kkt_zero_gap conditions.
Qed.

Lemma hard_is_sound : C p = Hard ->
  [/\ kept_optimum (bias p) phi labels (present R p) w b,
      sqnorm w / 2 = number (value a)
    & kept_dual_optimum (bias p) phi labels (present R p) alpha].
Proof.
move=> hard; have [b_ok balance w_eq <-] := optimum_is_stationary.
have := optimum_fits_row; rewrite hard => row.
have primal : kept_feasible (bias p) phi labels (present R p) w b.
  by split=> // i here; have [_ _] := row i; rewrite here.
have dual : kept_dual_feasible (bias p) labels (present R p) alpha.
  split=> [|i /negbTE absent]; last by have [_ _] := row i; rewrite absent.
  by split=> // i; have [] := row i.
have gap0 : sqnorm w / 2 = dual_objective phi labels alpha.
  apply: kept_kkt_zero_gap; split; [exact: primal|by []|by []|move=> i a_gt0].
  have [_ /(_ a_gt0) above] := row i; case: ifP => [_ below|_ a0].
    by apply/le_anti; rewrite above.
  by rewrite a0 ltxx in a_gt0.
by have [] := kept_zero_gap_is_optimal primal dual gap0.
Qed.

End Optimum.

(** The witness weighs the margins of any plane to 0, so not all are positive. *)
Lemma witness_is_sound a w b : size (mu a) = n -> check_witness p a ->
  bias_allowed (bias p) b -> exists2 i, present R p i & margin phi labels w b i <= 0.
Proof.
move=> fits /and4P[_ /(stationaryP fits)[zero balance] /all_indices row some] b_ok.
have [i /andP[]|none] := pickP (fun i => present R p i && (margin phi labels w b i <= 0)).
  by exists i.
have mu_ge0 i : 0 <= by_row (mu a) i by have /andP[] := row i; rewrite (number_le R) number0.
have beyond i : 0 < by_row (mu a) i -> 0 < margin phi labels w b i.
  have /andP[_] := row i; have := none i; rewrite !(number_le R) number0 /present !ltNge.
  by case: (number (weight p i) <= 0) => /= [_ ->|->].
have terms : forall i, by_row (mu a) i * margin phi labels w b i = 0.
  apply: terms_eq0 => [i|].
    have := mu_ge0 i; rewrite le0r => /orP[/eqP->|/beyond/ltW]; first by rewrite mul0r.
    exact: mulr_ge0.
  rewrite (weighted_margins _ _ b_ok balance) -zero /dot big1 // => k _.
  by rewrite mxE entry_nil mulr0.
case/negP: some; apply/all_indices => i; rewrite (number_le R) number0 leNgt.
by apply/negP => mu_gt0; have := mulr_gt0 mu_gt0 (beyond i mu_gt0); rewrite terms ltxx.
Qed.

End Soundness.

(** Theorem 20. An answer that passes the test is right, over any ordered field. *)
Theorem checker_is_sound p answer : check p answer -> claim p answer.
Proof.
case/andP=> formed passes; split=> // R; case/and5P: formed => _ _ _ _.
case: answer passes => a passes.
- case/andP=> /eqP w_fits /eqP alpha_fits; case kind: (C p) => [c|].
    exact: soft_is_sound kind.
  exact: hard_is_sound.
- move/eqP=> fits; have /andP[+ _] := passes; case: (C p) => // _ phi labels w b.
  exact: witness_is_sound passes.
Qed.

(** Proves a certificate's theorem. The test runs once, in the kernel, at [Qed]. *)
Ltac run_checker p answer :=
  change (claim p answer); apply checker_is_sound; vm_cast_no_check (erefl true).
