(** The vocabulary of theorems 17 and 18: the one quadratic programme that the
    code solves, and the four other models. *)

From mathcomp Require Import all_ssreflect all_algebra.
From SVM Require Import Definitions.

Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

(** * The programme of cvxsvm/qp/programme.py

    A bound of [None] is infinite. There is a total for each group, counting
    from 0. With no totals, nothing is summed and every bias is 0. *)

Record programme (R : realFieldType) (n m : nat) := Programme {
  features : 'I_n -> 'cV[R]_m;
  targets : 'I_n -> R;
  lower : 'I_n -> option R;
  upper : 'I_n -> option R;
  totals : seq R;
  group : 'I_n -> nat;
  ridge : 'I_n -> R }.

Section TheProgramme.
Variables (R : realFieldType) (n m : nat) (p : programme R n m).
Implicit Types (w : 'cV[R]_m) (beta v : 'I_n -> R) (biases : nat -> R).
Local Notation groups := (size (totals p)).

(** The two bounds of a row, with an infinite one replaced by the other. *)
Definition least i := odflt (odflt 0 (upper p i)) (lower p i).
Definition most i := odflt (odflt 0 (lower p i)) (upper p i).

Definition within_bounds i t :=
  (lower p i -> least i <= t) /\ (upper p i -> t <= most i).

Definition programme_feasible beta :=
  (forall i, within_bounds i (beta i)) /\
  forall g : 'I_groups, \sum_(i | group p i == g) beta i = (totals p)`_g.

(** The objective, which [lower_bound] of cvxsvm/qp/bounds.py computes. *)
Definition lower_value beta :=
  (\sum_i targets p i * beta i)
  - (sqnorm (combination beta (features p)) + (\sum_i ridge p i * beta i ^+ 2)) / 2.

(** A point of the ridged space is [w] with one more number [v i] for each row. *)
Definition score w v i := dot w (features p i) + ridge p i * v i.
Definition bias_of biases i := if (group p i < groups)%N then biases (group p i) else 0.
Definition residual w v biases i := targets p i - score w v i - bias_of biases i.

(** No residual faces an infinite bound. *)
Definition admissible w v biases := forall i,
  (0 < residual w v biases i -> upper p i) /\ (residual w v biases i < 0 -> lower p i).

(** What [upper_bound] of cvxsvm/qp/bounds.py computes. *)
Definition upper_value w v biases :=
  (sqnorm w + (\sum_i ridge p i * v i ^+ 2)) / 2
  + (\sum_(g < groups) biases g * (totals p)`_g)
  + (\sum_i price (least i) (most i) (residual w v biases i)).

Definition programme_optimum := maximiser programme_feasible lower_value.
Definition upper_optimum w v biases :=
  minimiser (fun '(w, v, biases) => admissible w v biases)
            (fun '(w, v, biases) => upper_value w v biases) (w, v, biases).

End TheProgramme.

(** A programme with finite bounds and no ridge. *)
Definition boxed (R : realFieldType) n m (phi : 'I_n -> 'cV[R]_m) t lo up totals group :=
  Programme phi t (fun i => Some (lo i)) (fun i => Some (up i)) totals group (fun=> 0).

(** * The other models

    Sample [i] has the weight [s i], and [C i] stands for C times that weight. *)

Section Models.
Variables (R : realFieldType) (n m : nat) (phi : 'I_n -> 'cV[R]_m).
Implicit Types (w centre : 'cV[R]_m) (b rho nu epsilon : R).
Implicit Types (y C s alpha beta : 'I_n -> R).

Definition positive_part (t : R) := Num.max 0 t.
Definition share s i := s i / (\sum_j s j).

(** ** The squared hinge *)

Definition squared_objective y C w b :=
  sqnorm w / 2 + (\sum_i C i * hinge (margin phi y w b i) ^+ 2).
Definition squared_optimum bias y C w b :=
  minimiser (fun '(w, b) => bias_allowed bias b)
            (fun '(w, b) => squared_objective y C w b) (w, b).

Definition squared_dual_objective y C alpha :=
  dual_objective phi y alpha - (\sum_i alpha i ^+ 2 / (4 * C i)).

(** The features with one more for each sample, which is [r i] for sample [i]
    and 0 for the others. *)
Definition ridged (r : 'I_n -> R) i : 'cV[R]_(m + n) :=
  col_mx (phi i) (r i *: delta_mx i 0).

(** ** Support vector regression *)

Definition svr_loss y C epsilon w b :=
  \sum_i C i * positive_part (`|y i - (dot w (phi i) + b)| - epsilon).
Definition svr_objective y C epsilon w b := sqnorm w / 2 + svr_loss y C epsilon w b.
Definition svr_optimum y C epsilon w b :=
  forall w' b', svr_objective y C epsilon w b <= svr_objective y C epsilon w' b'.

Definition svr_dual_feasible C beta := \sum_i beta i = 0 /\ forall i, `|beta i| <= C i.
Definition svr_dual_objective y epsilon beta :=
  (\sum_i y i * beta i) - epsilon * (\sum_i `|beta i|) - sqnorm (combination beta phi) / 2.

(** ** The nu-SVM *)

Definition nu_objective y s nu w b rho :=
  sqnorm w / 2 - nu * rho + (\sum_i share s i * positive_part (rho - margin phi y w b i)).
Definition nu_optimum y s nu w b rho :=
  forall w' b' rho', nu_objective y s nu w b rho <= nu_objective y s nu w' b' rho'.

Definition nu_dual_feasible y s nu alpha :=
  [/\ forall i, 0 <= alpha i <= share s i, \sum_i y i * alpha i = 0 & \sum_i alpha i = nu].
Definition nu_dual_objective y alpha := - sqnorm (dual_weights phi y alpha) / 2.
Definition nu_dual_optimum y s nu :=
  maximiser (nu_dual_feasible y s nu) (nu_dual_objective y).

(** The means of the chosen samples in which none has more than its [cap]. *)
Definition in_reduced_hull (chosen : pred 'I_n) (cap : 'I_n -> R) u :=
  exists mu : 'I_n -> R, [/\ forall i, 0 <= mu i <= cap i, \sum_(i | chosen i) mu i = 1
                           & u = \sum_(i | chosen i) mu i *: phi i].
Definition nearest_reduced y cap u v :=
  minimiser (fun '(u, v) => in_reduced_hull (fun i => y i == 1) cap u
                         /\ in_reduced_hull (fun i => y i == -1) cap v)
            (fun '(u, v) => sqnorm (u - v)) (u, v).

(** ** One class *)

Definition one_class_objective s nu w rho :=
  sqnorm w / 2 - rho + (\sum_i share s i / nu * positive_part (rho - dot w (phi i))).
Definition one_class_optimum s nu w rho :=
  forall w' rho', one_class_objective s nu w rho <= one_class_objective s nu w' rho'.

Definition one_class_dual_feasible s nu alpha :=
  (forall i, 0 <= alpha i <= share s i / nu) /\ \sum_i alpha i = 1.
Definition one_class_dual_objective alpha := - sqnorm (combination alpha phi) / 2.

(** The soft ball, whose squared radius is [r2]. *)
Definition ball_objective s nu centre (r2 : R) :=
  r2 + (\sum_i share s i / nu * positive_part (sqnorm (phi i - centre) - r2)).
Definition ball_optimum s nu centre r2 :=
  forall centre' r2', ball_objective s nu centre r2 <= ball_objective s nu centre' r2'.

(** * Each model as a programme *)

Definition one_total (bias : bool) : seq R := if bias then [:: 0] else [::].

Definition svm_programme bias y C :=
  boxed phi y (fun i => signed_lower (y i) (C i)) (fun i => signed_upper (y i) (C i))
        (one_total bias) (fun=> 0%N).

(** The hard margin has the ridge 0, and the squared hinge the ridge 1 / 2 C_i. *)
Definition unbounded_programme bias y ridge :=
  Programme phi y (fun i => if 0 < y i then Some 0 else None)
            (fun i => if 0 < y i then None else Some 0) (one_total bias) (fun=> 0%N) ridge.

(** The list [f] followed by the list [g]. *)
Definition stack T (f g : 'I_n -> T) (i : 'I_(n + n)) :=
  match split i with inl j => f j | inr j => g j end.

(** Each sample has a row for each edge of the tube. *)
Definition svr_programme y C epsilon :=
  boxed (stack phi phi) (stack (fun i => y i - epsilon) (fun i => y i + epsilon))
        (stack (fun=> 0) (fun i => - C i)) (stack C (fun=> 0)) [:: 0] (fun=> 0%N).

(** Group 0 is the negative class, and group 1 the positive one. *)
Definition nu_programme y s nu :=
  boxed phi (fun=> 0) (fun i => signed_lower (y i) (share s i))
        (fun i => signed_upper (y i) (share s i))
        [:: - (nu / 2); nu / 2] (fun i => nat_of_bool (0 < y i)).

Definition one_class_programme s nu :=
  boxed phi (fun=> 0) (fun=> 0) (fun i => share s i / nu) [:: 1] (fun=> 0%N).

End Models.
