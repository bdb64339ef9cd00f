(** Theorem 21 on three points. Each example exhibits a zero gap, so it also
    meets the hypotheses of weak duality, and shows that the bound is attained. *)

From mathcomp Require Import all_ssreflect all_algebra.
From SVM Require Import Definitions ModelDefinitions Basics Variants Examples.

Set Implicit Arguments.
Unset Strict Implicit.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope ring_scope.

Local Notation Q := rat_realFieldType.

(** * On the data of Examples.v, with C = 1 *)

Example line_l1 bias :
  l1_optimum bias x y (fun=> 1) (point 1) 0 /\ l1_dual_optimum bias x y (fun=> 1) alpha.
Proof.
apply: l1_zero_gap => //.
  split; first by split; [move=> _; rewrite sum_of_three; apply/eqP | each_sample].
  by move=> j; rewrite weights_on_line mxE sum_of_three.
by rewrite /l1_objective big_ord1 mxE !sum_of_three /margin !dot_points; apply/eqP.
Qed.

(** A radius of 1/2 puts the first two samples inside the margin. *)
Example line_robust bias :
  robust_optimum bias x y (fun=> 1) (1 / 2) (point 1) 0 1 /\
  robust_dual_optimum bias x y (fun=> 1) (1 / 2) (triple 1 1 0) 2.
Proof.
apply: robust_zero_gap.
- by do 2!split=> //; rewrite /sqnorm dot_points.
- split; first by split; [move=> _; rewrite sum_of_three; apply/eqP | each_sample].
  by split=> //; rewrite weights_on_line /sqnorm dot_points sum_of_three; apply/eqP.
rewrite /robust_objective /robust_dual_objective !sum_of_three /margin /sqnorm !dot_points.
exact/eqP.
Qed.

(** With the labels as targets and nu = 1/6, the tube has epsilon = 1/2. *)
Example line_nu_svr :
  nu_svr_optimum x y (fun=> 1) (1 / 6) (point (1 / 2)) 0 (1 / 2) /\
  nu_svr_dual_optimum x y (fun=> 1) (1 / 6) (triple (1 / 4) (- (1 / 4)) 0).
Proof.
apply: nu_svr_zero_gap => //.
  split; last by rewrite !sum_of_three.
  by split; [rewrite sum_of_three; apply/eqP | each_sample].
rewrite /nu_svr_objective /nu_svr_dual_objective /svr_objective /svr_loss sqnorm_combination.
by rewrite !sum_of_three /sqnorm !dot_points; apply/eqP.
Qed.

(** * The points 0, -1 and 1, each a class of its own, with C = 4 *)

Section ThreeClasses.
Variable bias : bool.

Let t : Q := if bias then 2 else 1.
Let inputs i := point (triple 0 (-1) 1 i).
Let W k := point (triple 0 (- t) t k).
Let b := triple (t - 1) 0 0.
Let Lambda i k := triple (triple 0 2 2 k) (triple t (4 - t) 0 k) (triple t 0 (4 - t) k) i.

Example three_classes :
  multiclass_optimum bias inputs (fun=> 4) id W b /\
  multiclass_dual_optimum bias inputs (fun=> 4) id Lambda.
Proof.
apply: multiclass_zero_gap.
- by rewrite /b /t; case: bias => //; each_sample => // _; apply/eqP.
- split; rewrite /Lambda /t; case: bias => //.
  + by do 2!each_sample.
  + by do 2!each_sample.
  + by each_sample; rewrite sum_of_three; apply/eqP.
  + by each_sample; rewrite sum_of_three; apply/eqP.
  + by move=> _; each_sample; rewrite sum_of_three; apply/eqP.
rewrite /multiclass_objective /multiclass_dual_objective !sum_of_three !sqnorm_combination.
rewrite /multiclass_hinge !sum_of_three !big_ord_recl !big_ord0 /class_score /sqnorm !dot_points.
by rewrite /Lambda /b /t; case: bias; apply/eqP; vm_compute.
Qed.

End ThreeClasses.
