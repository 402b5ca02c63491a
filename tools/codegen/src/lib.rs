//! A Z80 back end for LLVM IR.
