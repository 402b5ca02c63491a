//! The words of LLVM IR that may be passed over. One that is neither here nor read elsewhere could
//! change what the program means, so it is refused.

/// Promises and advice to an optimiser, which the back end has no use for.
const HINTS: &str = "allocalign allockind allocptr allocsize alwaysinline builtin captures \
    convergent dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null elementtype \
    hot immarg initializes inlinehint mustprogress nobuiltin nocallback nocreateundeforpoison \
    nodivergencesource noduplicate nofpclass nofree nomerge nonnull nooutline norecurse noreturn \
    nosync nounwind optnone readnone readonly returned speculatable uwtable willreturn writable \
    writeonly";
/// How values are passed. The back end decides that itself, for caller and callee alike.
const CONVENTIONS: &str = "coldcc fastcc inreg preserve_mostcc signext sret zeroext";
/// What other modules and address spaces see. The program is one module, in one space.
const LINKAGE: &str = "addrspace appending available_externally comdat dso_local hidden internal \
    linkonce_odr local_unnamed_addr private protected unnamed_addr weak weak_odr";
/// The quoted attributes, which are for LLVM's own passes and its AVR back end.
const KEYS: &str = "alloc-family alloc-variant-zeroed frame-pointer no-builtins target-cpu \
    target-features";
/// How the names start of the intrinsics that have an effect, and that `lower` knows.
const EFFECTS: &str = "assume debugtrap experimental.noalias.scope.decl fake.use \
    launder.invariant.group. lifetime. memcpy. memmove. memset. prefetch sideeffect trap ubsantrap";

/// Sizes and offsets are worked out for this layout alone.
const DATA_LAYOUT: &str = "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-a:8";

/// rustc and its linker may differ on the native widths, which are only advice.
pub fn is_our_layout(layout: &str) -> bool {
    let parts = layout.split('-').filter(|it| !["n8", "n8:16"].contains(it));
    parts.eq(DATA_LAYOUT.split('-'))
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub fn is_idle_attribute(word: &str) -> bool {
    has(HINTS, word) || has(CONVENTIONS, word) || is_linkage(word)
}

pub fn is_linkage(word: &str) -> bool {
    has(LINKAGE, word)
}

pub fn is_idle_key(key: &str) -> bool {
    has(KEYS, key)
}

pub fn is_known_effect(intrinsic: &str) -> bool {
    EFFECTS.split(' ').any(|it| intrinsic.starts_with(it))
}

/// The refusal of a word, such as an `attribute`.
pub fn unknown(kind: &str, word: &str) -> String {
    format!(
        "the LLVM {kind} `{word}` is not supported; \
         use what stable Rust offers, or report this if you do"
    )
}
