//! Sets of a world's types, computed by the trait solver.
//!
//! A world gives each type a binary number as a type. A set is a tree over those numbers that counts
//! each type up to two. All operations are total, so a mistake fails only the bound that words it.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use std::marker::PhantomData;

pub trait Truth: 'static {}
pub struct Yes;
pub struct No;
impl Truth for Yes {}
impl Truth for No {}

pub trait Count: 'static {
    type Next: Count;
    type Any: Truth;
}
pub enum Never {}
pub enum Once {}
pub enum Twice {}

impl Count for Never {
    type Next = Once;
    type Any = No;
}

impl Count for Once {
    type Next = Twice;
    type Any = Yes;
}

impl Count for Twice {
    type Next = Twice;
    type Any = Yes;
}

pub trait Set: 'static {
    type Here: Count;
    type Zero: Set;
    type One: Set;
}
pub enum Empty {}
pub struct Node<C, Z, O>(PhantomData<(C, Z, O)>);

impl Set for Empty {
    type Here = Never;
    type Zero = Empty;
    type One = Empty;
}

impl<C: Count, Z: Set, O: Set> Set for Node<C, Z, O> {
    type Here = C;
    type Zero = Z;
    type One = O;
}

pub trait Id: 'static {
    type AddedTo<S: Set>: Set;
    type CountIn<S: Set>: Count;
}
pub enum End {}
pub struct B0<R>(PhantomData<R>);
pub struct B1<R>(PhantomData<R>);

impl Id for End {
    type AddedTo<S: Set> = Node<<S::Here as Count>::Next, S::Zero, S::One>;
    type CountIn<S: Set> = S::Here;
}

impl<R: Id> Id for B0<R> {
    type AddedTo<S: Set> = Node<S::Here, R::AddedTo<S::Zero>, S::One>;
    type CountIn<S: Set> = R::CountIn<S::Zero>;
}

impl<R: Id> Id for B1<R> {
    type AddedTo<S: Set> = Node<S::Here, S::Zero, R::AddedTo<S::One>>;
    type CountIn<S: Set> = R::CountIn<S::One>;
}
