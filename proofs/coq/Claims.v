(** What a certificate claims about one problem. To judge a certificate, read
    this file and Definitions.v. Its data are lists of the standard library's
    fractions [Q], and are read here as vectors over any ordered field. *)

From Coq Require Import ZArith QArith.
From mathcomp Require Import all_ssreflect all_algebra ssrZ.
From SVM Require Import Definitions.

(** A fraction is written p / q, and q must be positive. The standard library's
    division would accept p / 0, and read it as 0. *)
Notation "p / q" := (Qmake p q) : Q_scope.

Variant softness := Soft of Q | Hard.

(** The arguments of [cvxsvm.SVM]. A matrix is the list of its rows. *)
Record svm := {
  X : seq (seq Q);
  y : seq Q;
  C : softness;
  A : option (seq (seq Q));
  sample_weight : option (seq Q);
  bias : bool }.

Record optimum := { w : seq Q; b : Q; value : Q; alpha : seq Q }.

(** Weights on the rows under which the two classes' hulls meet (theorem 10). *)
Record witness := { mu : seq Q }.

Variant outcome := Optimum of optimum | Witness of witness.
Coercion Optimum : optimum >-> outcome.
Coercion Witness : witness >-> outcome.

Definition n_rows p := size (X p).
Definition n_inputs p := size (head [::] (X p)).
Definition n_features p := if A p is Some rows then size rows else n_inputs p.
Definition weight p i : Q := if sample_weight p is Some s then nth 0 s i else 1.

(** The shapes agree, so no entry is missing or ignored. The labels are 1 and
    -1, C is positive, and no weight is negative. *)
Definition well_formed p (answer : outcome) :=
  [&& all (fun row => size row == n_inputs p) (X p ++ odflt [::] (A p)),
      (size (y p) == n_rows p) && all (fun t => Qeq_bool t 1 || Qeq_bool t (-1)) (y p),
      if C p is Soft c then ~~ Qle_bool c 0 else true,
      if sample_weight p is Some s then (size s == n_rows p) && all (Qle_bool 0) s else true
    & match answer with
      | Optimum a => (size (w a) == n_features p) && (size (alpha a) == n_rows p)
      | Witness a => size (mu a) == n_rows p
      end].

Local Open Scope ring_scope.

Section Reading.
Variable R : realFieldType.

Definition integer (z : Z) : R := (int_of_Z z)%:~R.
Definition number (q : Q) := integer (Qnum q) / integer (Zpos (Qden q)).
Definition entry (v : seq Q) (i : nat) := number (nth (Qmake 0 1) v i).
Definition vector m v : 'cV[R]_m := \col_j entry v j.
Definition table m d rows : 'M[R]_(m, d) := \matrix_(i, j) entry (nth [::] rows i) j.

Variable p : svm.

(** The matrix A, or the identity if there is none. *)
Definition feature_map : 'M[R]_(n_features p, n_inputs p) :=
  if A p is Some rows then table _ _ rows else \matrix_(i, j) (i == j :> nat)%:R.

Definition features (i : 'I_(n_rows p)) :=
  feature_map *m vector (n_inputs p) (nth [::] (X p) i).
Definition by_row v (i : 'I_(n_rows p)) := entry v i.
Definition by_feature v := vector (n_features p) v.
Definition costs (i : 'I_(n_rows p)) :=
  if C p is Soft c then number c * number (weight p i) else 0.
Definition present : pred 'I_(n_rows p) := fun i => 0 < number (weight p i).

End Reading.

(** The theorem of a certificate, which spells out the case that applies. *)
Definition claim p (answer : outcome) : Prop :=
  well_formed p answer /\ forall R : realFieldType,
  let phi := features R p in let y := by_row R p (y p) in
  match answer, C p with
  | Optimum a, Soft _ =>
    let w := by_feature R p (w a) in let b := number R (b a) in
    [/\ soft_optimum (bias p) phi y (costs R p) w b,
        soft_objective phi y (costs R p) w b = number R (value a)
      & dual_optimum (bias p) phi y (costs R p) (by_row R p (alpha a))]
  | Optimum a, Hard =>
    let w := by_feature R p (w a) in let b := number R (b a) in
    [/\ kept_optimum (bias p) phi y (present R p) w b,
        sqnorm w / 2 = number R (value a)
      & kept_dual_optimum (bias p) phi y (present R p) (by_row R p (alpha a))]
  | Witness _, Hard =>
    forall w b, bias_allowed (bias p) b ->
    exists2 i, present R p i & margin phi y w b i <= 0
  | Witness _, Soft _ => False
  end.
