//! The types that a type is spelt with.

use crate::names::bare;
use syn::{GenericArgument, Path, PathArguments, ReturnType, Type, TypeParamBound};

const PRIMITIVES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

/// Containers whose arguments are all types.
const CONTAINERS: [&str; 10] = [
    "Arc", "BTreeMap", "BTreeSet", "Box", "Changed", "HashMap", "HashSet", "Option", "Vec",
    "VecDeque",
];

/// A path or a macro call that stands for a type.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub ty: &'a Type,
    /// A generic argument in capitals, such as `AI` or `SIZE`, which may also be a constant.
    pub may_be_constant: bool,
    /// Whether it is only mentioned, by a function pointer, a trait object or a projection, and not held.
    pub in_signature: bool,
}

/// The named types in `ty`, outermost first. Primitives are left out.
pub fn named_types(ty: &Type) -> Vec<Named<'_>> {
    let mut found = Vec::new();
    visit(ty, false, &mut found);
    found
}

fn visit<'a>(ty: &'a Type, in_signature: bool, found: &mut Vec<Named<'a>>) {
    let named = Named { ty, may_be_constant: false, in_signature };
    match bare(ty) {
        Type::Path(path) if PRIMITIVES.iter().any(|name| path.path.is_ident(name)) => {}
        Type::Path(path) => {
            found.push(named);
            path.qself.iter().for_each(|qself| visit(&qself.ty, true, found));
            arguments(&path.path, in_signature, found);
        }
        Type::Macro(_) => found.push(named),
        Type::Array(array) => visit(&array.elem, in_signature, found),
        Type::Slice(slice) => visit(&slice.elem, in_signature, found),
        Type::Reference(reference) => visit(&reference.elem, in_signature, found),
        Type::Ptr(pointer) => visit(&pointer.elem, in_signature, found),
        Type::Tuple(tuple) => tuple.elems.iter().for_each(|ty| visit(ty, in_signature, found)),
        // What stands under a `for<'a>` cannot be named outside it.
        Type::FnPtr(function) if function.lifetimes.is_none() => {
            signature(function.inputs.iter().map(|input| &input.ty), &function.output, found);
        }
        Type::TraitObject(object) => {
            for bound in &object.bounds {
                if let TypeParamBound::Trait(bound) = bound
                    && bound.lifetimes.is_none()
                {
                    arguments(&bound.path, true, found);
                }
            }
        }
        _ => {}
    }
}

fn signature<'a>(
    inputs: impl Iterator<Item = &'a Type>,
    output: &'a ReturnType,
    found: &mut Vec<Named<'a>>,
) {
    inputs.for_each(|input| visit(input, true, found));
    if let ReturnType::Type(_, output) = output {
        visit(output, true, found);
    }
}

fn arguments<'a>(path: &'a Path, in_signature: bool, found: &mut Vec<Named<'a>>) {
    for segment in &path.segments {
        match &segment.arguments {
            PathArguments::AngleBracketed(list) => {
                let takes_constants = !CONTAINERS.iter().any(|name| segment.ident == name);
                list.args
                    .iter()
                    .for_each(|one| argument(one, takes_constants, in_signature, found));
            }
            PathArguments::Parenthesized(list) => {
                signature(list.inputs.iter().map(|input| &input.ty), &list.output, found);
            }
            PathArguments::None => {}
        }
    }
}

fn argument<'a>(
    argument: &'a GenericArgument,
    takes_constants: bool,
    in_signature: bool,
    found: &mut Vec<Named<'a>>,
) {
    match argument {
        GenericArgument::AssocType(binding) => visit(&binding.ty, in_signature, found),
        GenericArgument::Type(ty) => match bare(ty) {
            // rustc takes a longer path for a constant only in braces.
            Type::Path(path)
                if takes_constants
                    && path.qself.is_none()
                    && let Some(name) = path.path.get_ident().map(ToString::to_string)
                    && !(name.contains(char::is_lowercase)
                        && name.contains(char::is_uppercase)) =>
            {
                if name.contains(char::is_uppercase) {
                    found.push(Named { ty: bare(ty), may_be_constant: true, in_signature });
                }
            }
            _ => visit(ty, in_signature, found),
        },
        _ => {}
    }
}
