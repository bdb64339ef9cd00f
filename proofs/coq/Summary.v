(** A certificate's checksum, and the account of it that [make verify] prints.
    No claim rests on either. *)

From Coq Require Import ZArith QArith String DecimalString.
From mathcomp Require Import ssreflect ssrfun ssrbool seq.
From SVM Require Import Claims.

Local Open Scope Z_scope.

Definition numbers p answer :=
  flatten (X p ++ odflt [::] (A p)) ++ y p ++ odflt [::] (sample_weight p)
  ++ (if C p is Soft c then [:: c] else [::])
  ++ match answer with
     | Optimum a => w a ++ [:: b a; value a] ++ alpha a
     | Witness a => mu a
     end.

(** A row far from the plane can move without changing the optimum. This sum of
    all numerators and denominators, modulo a prime, notices that too. *)
Definition checksum p answer : Q :=
  foldl (fun sum q => (sum + Qnum q + Zpos (Qden q)) mod 1000003) 0 (numbers p answer) # 1.

Local Open Scope string_scope.

Definition whole z := NilZero.string_of_int (Z.to_int z).
Definition counted n := whole (Z.of_nat n).

(** The first seven digits, cut and not rounded. *)
Definition leading (q : Q) :=
  let top := Z.abs (Qnum q) in let bottom := Zpos (Qden q) in
  let shift := 9 + Z.max 0 (Z.log2 bottom - Z.log2 top) / 3 in
  let digits := whole (top * 10 ^ shift / bottom) in
  let exponent := Z.of_nat (length digits) - 1 - shift in
  let pointed k := substring 0 k digits ++ "." ++ substring k (7 - k) digits ++ "..." in
  (if (Qnum q <? 0)%Z then "-" else "") ++
  if (exponent <? -4)%Z || (5 <? exponent)%Z then pointed 1%nat ++ "e" ++ whole exponent
  else if (0 <=? exponent)%Z then pointed (Z.to_nat (exponent + 1))
  else substring 0 (Z.to_nat (1 - exponent)) "0.000" ++ substring 0 7 digits ++ "...".

Definition shown (q : Q) :=
  if (10 ^ 12 <? Z.max (Z.abs (Qnum q)) (Zpos (Qden q)))%Z then leading q else
  let q := Qred q in whole (Qnum q) ++ (if Qden q is xH then "" else "/" ++ whole (Zpos (Qden q))).

Definition listed v :=
  concat ", " (map shown (take 6 v) ++ (if drop 6 v is [::] then [::] else [:: "..."]))%SEQ.

Definition stated p :=
  "For " ++ counted (n_rows p) ++ " rows of " ++ counted (n_inputs p) ++ " inputs, with "
  ++ (if C p is Soft c then "C = " ++ shown c else "a hard margin")
  ++ (if A p is Some _ then ", a matrix A" else "")
  ++ (if sample_weight p is Some _ then ", sample weights" else "")
  ++ (if bias p then " and a bias," else " and no bias,").

Definition summary p answer := stated p ++
  match answer with
  | Optimum a => "
the optimal value is " ++ shown (value a) ++ ", at
  w = (" ++ listed (w a) ++ ")
  b = " ++ shown (b a) ++ "
and the file's alpha is optimal in the dual."
  | Witness _ => "
no plane separates the two classes."
  end.
