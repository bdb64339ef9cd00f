(** The vocabulary of the theorems. To judge what has been proved, read this
    file, ModelDefinitions.v, and the statements that begin with [Theorem].

    [R] is any ordered field, such as the reals or the rationals. ['cV[R]_m] is
    the column vectors of length [m], ['M[R]_(m, d)] the m x d matrices, ['I_n]
    the indices 0 .. n - 1, and [*m], [*:] and [^T] are the matrix product, the
    product with a scalar and the transpose. *)

From mathcomp Require Import all_ssreflect all_algebra.
From SVM Require Import Complex.

Set Implicit Arguments.
Unset Strict Implicit.
Local Open Scope ring_scope.

Section Definitions.
Variable R : realFieldType.

(** * Optimisation *)

Definition minimiser T (feasible : T -> Prop) (f : T -> R) x :=
  feasible x /\ forall x', feasible x' -> f x <= f x'.

Definition maximiser T (feasible : T -> Prop) (f : T -> R) x :=
  feasible x /\ forall x', feasible x' -> f x' <= f x.

Definition lower_bound T (feasible : T -> Prop) (f : T -> R) v :=
  forall x, feasible x -> v <= f x.

(** The point a share [t] of the way from [a] to [b]. *)
Definition mix (t a b : R) := (1 - t) * a + t * b.

(** [b] is the middle of the set [S], which is a closed interval. *)
Definition midpoint (S : R -> Prop) b := exists low high,
  (forall t, S t <-> low <= t <= high) /\ b = (low + high) / 2.

(** * Linear algebra *)

Definition dot m (u v : 'cV[R]_m) := \sum_i u i 0 * v i 0.
Definition sqnorm m (u : 'cV[R]_m) := dot u u.
Definition quad m (M : 'M[R]_m) v := dot v (M *m v).

Definition combination n m (a : 'I_n -> R) (z : 'I_n -> 'cV[R]_m) :=
  \sum_i a i *: z i.

(** [u] is in the convex hull of the points [z i] that [chosen] selects. *)
Definition in_hull n m (chosen : pred 'I_n) (z : 'I_n -> 'cV[R]_m) u :=
  exists a : 'I_n -> R, [/\ forall i, 0 <= a i, \sum_(i | chosen i) a i = 1
                          & u = \sum_(i | chosen i) a i *: z i].

Definition in_column_space m d (M : 'M[R]_(d, m)) (z : 'cV[R]_d) :=
  exists w, z = M *m w.

(** The columns of [N] are an orthonormal basis of the null space of [M]. *)
Definition null_basis d m k (M : 'M[R]_(d, m)) (N : 'M[R]_(m, k)) :=
  N^T *m N = 1%:M /\ forall w, M *m w = 0 <-> in_column_space N w.

Definition penrose m d (A : 'M[R]_(m, d)) (P : 'M[R]_(d, m)) :=
  [/\ A *m P *m A = A, P *m A *m P = P,
      (A *m P)^T = A *m P & (P *m A)^T = P *m A].

(** A formula for the pseudo-inverse. Theorem 1 shows that it is the only
    solution of the Penrose equations, so the formula itself need not be read. *)
Definition pinv m d (A : 'M[R]_(m, d)) : 'M[R]_(d, m) :=
  let B := col_base A in let F := row_base A in
  (F^T *m invmx (F *m F^T)) *m (invmx (B^T *m B) *m B^T).

(** * Kernels *)

Definition gram n m (phi : 'I_n -> 'cV[R]_m) : 'M[R]_n :=
  \matrix_(i, j) dot (phi i) (phi j).

Definition symmetric_psd n (K : 'M[R]_n) :=
  K^T = K /\ forall v, 0 <= quad K v.

Definition is_kernel X (k : X -> X -> R) :=
  forall n (x : 'I_n -> X), symmetric_psd (\matrix_(i, j) k (x i) (x j)).

(** Problems whose loss and constraint see only the scores and b. *)
Section Scores.
Variables (n m : nat) (phi : 'I_n -> 'cV[R]_m).
Variables (allowed : 'cV[R]_n -> R -> Prop) (loss : 'cV[R]_n -> R -> R).
Local Notation scores w := (\col_i dot w (phi i)).
Local Notation K := (gram phi).

Definition score_optimum w b :=
  minimiser (fun '(w, b) => allowed (scores w) b)
            (fun '(w, b) => sqnorm w / 2 + loss (scores w) b) (w, b).

Definition representer_optimum beta b :=
  minimiser (fun '(beta, b) => allowed (K *m beta) b)
            (fun '(beta, b) => quad K beta / 2 + loss (K *m beta) b) (beta, b).

End Scores.

(** * Linear features, with any loss of (z, b) and any constraint on (z, b) *)

Section LinearFeatures.
Variables (m d : nat) (A : 'M[R]_(m, d)).
Variables (allowed : 'cV[R]_d -> R -> Prop) (loss : 'cV[R]_d -> R -> R).

Definition primal_feasible '(w, b) := allowed (A^T *m w) b.
Definition primal_objective '(w, b) := sqnorm w / 2 + loss (A^T *m w) b.
Definition primal_optimum w b :=
  minimiser primal_feasible primal_objective (w, b).

Definition constrained_feasible '(w, z, b) := z = A^T *m w /\ allowed z b.
Definition constrained_objective '(w, z, b) := @sqnorm m w / 2 + loss z b.
Definition constrained_optimum w z b :=
  minimiser constrained_feasible constrained_objective (w, z, b).

Definition subspace_feasible '(z, b) := in_column_space A^T z /\ allowed z b.
Definition subspace_objective '(z, b) :=
  quad (pinv (A^T *m A)) z / 2 + loss z b.
Definition subspace_optimum z b :=
  minimiser subspace_feasible subspace_objective (z, b).

Definition weighted_norm_optimum k z (a : 'cV[R]_k) b :=
  minimiser (fun '(z, a, b) => allowed z b)
    (fun '(z, a, b) => quad (invmx (A^T *m A)) z / 2 + loss z b + sqnorm a / 2)
    (z, a, b).

End LinearFeatures.

(** * The support vector machine

    Sample [i] has the features [phi i], the label [y i] and the cost [C i],
    which stands for C times the sample's weight. *)

Definition hinge (t : R) := Num.max 0 (1 - t).

Section Machine.
Variables (n m : nat) (bias : bool).
Variables (phi : 'I_n -> 'cV[R]_m) (y C : 'I_n -> R).
Implicit Types (w : 'cV[R]_m) (b : R) (alpha xi : 'I_n -> R).

Definition labels := forall i, y i = 1 \/ y i = -1.
Definition bias_allowed b := ~~ bias -> b = 0.
Definition margin w b i := y i * (dot w (phi i) + b).
Definition separable :=
  exists w b, bias_allowed b /\ forall i, 0 < margin w b i.

Definition soft_objective w b :=
  sqnorm w / 2 + (\sum_i C i * hinge (margin w b i)).
Definition soft_optimum w b :=
  minimiser (fun '(w, b) => bias_allowed b)
            (fun '(w, b) => soft_objective w b) (w, b).

Definition slack_feasible w b xi :=
  bias_allowed b /\ forall i, 0 <= xi i /\ 1 - xi i <= margin w b i.
Definition slack_objective w xi := sqnorm w / 2 + (\sum_i C i * xi i).
Definition slack_optimum w b xi :=
  minimiser (fun '(w, b, xi) => slack_feasible w b xi)
            (fun '(w, b, xi) => slack_objective w xi) (w, b, xi).

Definition regularized_objective (s : 'I_n -> R) lambda w b :=
  (\sum_i s i * hinge (margin w b i)) / (\sum_i s i) + lambda / 2 * sqnorm w.
Definition regularized_optimum s lambda w b :=
  minimiser (fun '(w, b) => bias_allowed b)
            (fun '(w, b) => regularized_objective s lambda w b) (w, b).

Definition hard_feasible w b := bias_allowed b /\ forall i, 1 <= margin w b i.
Definition hard_optimum w b :=
  minimiser (fun '(w, b) => hard_feasible w b)
            (fun '(w, b) => sqnorm w / 2) (w, b).

Definition max_margin_feasible theta b gamma :=
  [/\ bias_allowed b, sqnorm theta <= 1 & forall i, gamma <= margin theta b i].
Definition max_margin_optimum theta b gamma :=
  maximiser (fun '(theta, b, gamma) => max_margin_feasible theta b gamma)
            (fun '(theta, b, gamma) => gamma) (theta, b, gamma).

Definition dual_weights alpha := combination alpha (fun i => y i *: phi i).
Definition dual_objective alpha :=
  (\sum_i alpha i)
  - (\sum_i \sum_j alpha i * alpha j * y i * y j * gram phi i j) / 2.

Definition balanced alpha := bias -> \sum_i y i * alpha i = 0.
Definition dual_feasible alpha :=
  balanced alpha /\ forall i, 0 <= alpha i <= C i.
Definition dual_optimum := maximiser dual_feasible dual_objective.

Definition hard_dual_feasible alpha := balanced alpha /\ forall i, 0 <= alpha i.
Definition hard_dual_optimum := maximiser hard_dual_feasible dual_objective.

(** The hard margin with weights. A sample of weight 0 is not [present]: it has
    no constraint, and its multiplier is 0. *)
Variable present : pred 'I_n.

Definition kept_feasible w b :=
  bias_allowed b /\ forall i, present i -> 1 <= margin w b i.
Definition kept_optimum w b :=
  minimiser (fun '(w, b) => kept_feasible w b)
            (fun '(w, b) => sqnorm w / 2) (w, b).

Definition kept_dual_feasible alpha :=
  hard_dual_feasible alpha /\ forall i, ~~ present i -> alpha i = 0.
Definition kept_dual_optimum := maximiser kept_dual_feasible dual_objective.

(** Weights that make a mean of each class. Then [dual_weights mu] is the
    positive class's mean less the negative one's. *)
Definition class_means (mu : 'I_n -> R) :=
  [/\ forall i, 0 <= mu i, forall i, ~~ present i -> mu i = 0,
      \sum_(i | y i == 1) mu i = 1 & \sum_(i | y i == -1) mu i = 1].
Definition nearest_means :=
  minimiser class_means (fun mu => sqnorm (dual_weights mu)).

End Machine.

(** * The choice of a bias

    Row [i] has the residual [kink i - b], which costs [upper i] a unit if it
    is positive and [lower i] a unit if not. *)

Section Bias.
Variables (n : nat) (rows : pred 'I_n) (kink lower upper : 'I_n -> R) (total : R).

Definition price (l u r : R) := if 0 < r then u * r else l * r.

Definition bias_cost b :=
  b * total + (\sum_(i | rows i) price (lower i) (upper i) (kink i - b)).
Definition best_bias b := forall b', bias_cost b <= bias_cost b'.

(** The slope of [bias_cost] just after [b]. *)
Definition slope_after b :=
  total - (\sum_(i | rows i) upper i)
  + (\sum_(i | rows i && (kink i <= b)) (upper i - lower i)).

(** [b] is the least kink that passes the test. *)
Definition first_kink (test : R -> bool) :=
  minimiser (fun b => test b /\ exists2 i, rows i & b = kink i) id.

Definition past_all b := [forall (i | rows i), kink i <= b].

(** The two ends that [Programme.best_biases] reports. *)
Definition bias_ends low high :=
  first_kink (fun b => 0 <= slope_after b) low /\
  first_kink (fun b => (0 < slope_after b) || past_all b) high.

End Bias.

(** The bounds of y alpha, for the label [y] and the cost [c]. *)
Definition signed_lower (y c : R) := if 0 < y then 0 else - c.
Definition signed_upper (y c : R) := if 0 < y then c else 0.

(** The list [f] with entry [j] removed. *)
Definition without T n (j : 'I_n.+1) (f : 'I_n.+1 -> T) (i : 'I_n) :=
  f (lift j i).

(** * Images and filter banks

    An image has [h.+1] rows and [l.+1] columns. Pixels and frequencies are
    pairs of indices, which add and subtract with wrap-around. *)

Definition pixel h l := ('I_h.+1 * 'I_l.+1)%type.

Section Images.
Variables (h l : nat).
Local Notation pixel := (pixel h l).
Local Notation d := #|{: pixel}|.

(** A vector of length d, read as an image. *)
Definition as_image (x : 'cV[R]_d) (p : pixel) := x (enum_rank p) 0.

Definition convolve (T : ringType) (g x : pixel -> T) (p : pixel) :=
  \sum_(q : pixel) g (p - q) * x q.

(** The matrix that stacks the circular convolutions with the filters [g j]:
    it has one row for each pair of a filter and a pixel. *)
Definition bank (J : finType) (g : J -> pixel -> R) :
    'M[R]_(#|{: J * pixel}|, d) :=
  \matrix_(r, c) let row : J * pixel := enum_val r in
                 g row.1 (row.2 - (enum_val c : pixel)).

(** Each complex filter as two real ones: its real and imaginary parts. *)
Definition parts (J : finType) (g : J -> pixel -> complex R) (j : J * bool) p :=
  if j.2 then re (g j.1 p) else im (g j.1 p).

(** [zeta] and [eta] stand for exp(-2 pi i / rows) and exp(-2 pi i / columns). *)
Variables zeta eta : complex R.

Definition wave (omega p : pixel) :=
  zeta ^+ (omega.1 * p.1) * eta ^+ (omega.2 * p.2).

Definition fourier (x : pixel -> complex R) omega :=
  \sum_(p : pixel) x p * wave omega p.
Definition real_fourier (x : pixel -> R) := fourier (fun p => real (x p)).

Definition spectrum (J : finType) (g : J -> pixel -> complex R) omega :=
  \sum_j sqmodulus (fourier (g j) omega).
Definition real_spectrum (J : finType) (g : J -> pixel -> R) :=
  spectrum (fun j p => real (g j p)).

End Images.
End Definitions.
