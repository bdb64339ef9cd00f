(** Commands that ask Coq what a compiled file declares. They read its table of
    constants, so nothing is missed for the way that it was written. *)

From elpi Require Import elpi.

Elpi Db contents.db lp:{{
  pred opened i:module-item, o:list gref.
  opened (gref Item) [Item].
  opened (submodule _ Items) Found :- std.map Items opened Lists, std.flatten Lists Found.
  opened (module-type _) [].
  opened (module-type-functor _ _) [].
  opened (module-functor Path _) _ :- coq.error "The proofs in a functor cannot be audited:" Path.

  pred declared i:argument, o:list gref.
  declared (str Name) Found :-
    coq.locate-module Name Path, coq.env.module Path Items, opened (submodule Path Items) Found.
}}.

(** [Elpi gather all M N] defines [all] as a term that mentions everything in
    the modules [M] and [N]. [Print Assumptions all] then speaks for each of
    them, and searches the libraries only once. *)
Elpi Command gather.
Elpi Accumulate Db contents.db.
Elpi Accumulate lp:{{
  pred mention i:list gref, o:term.
  mention [] {{ tt }}.
  mention [Item | Items] (let _ Type Term _\ Rest) :-
    coq.env.global Item Term, coq.env.typeof Item Type, mention Items Rest.

  main [str Name | Modules] :-
    std.map Modules declared Lists,
    mention {std.flatten Lists} All,
    std.assert-ok! (coq.typecheck All Type) "cannot mention every constant",
    coq.env.add-const Name All Type _ _.
}}.
Elpi Typecheck.

(** [Elpi only M a b] fails if [M] declares anything besides [a] and [b]. *)
Elpi Command only.
Elpi Accumulate Db contents.db.
Elpi Accumulate lp:{{
  pred allowed i:string, i:list argument, i:gref.
  allowed Module Names Item :-
    coq.gref->string Item Full,
    std.exists Names (name\ sigma Short\ name = str Short, Full is Module ^ "." ^ Short), !.
  allowed _ _ Item :- coq.error "It also declares" {coq.gref->id Item}.

  main [str Module | Names] :-
    declared (str Module) Found,
    std.forall Found (allowed Module Names).
}}.
Elpi Typecheck.
