// The operations that lowering needs beside PTX's own: copies, fields and address conversions.
#pragma once

#include "sim/alu/operation.hpp"

namespace clinic::sim::decode {

alu::Operation copy();
bool is_copy(const alu::Operation& operation);

alu::Operation negation();
bool is_negation(const alu::Operation& operation);

// The field of in[0] that starts at bit `shift`, extended to 64 bits.
alu::Operation extraction(unsigned shift, unsigned bits, bool is_signed);

// in[0], with that field replaced by the low bits of in[1].
alu::Operation insertion(unsigned shift, unsigned bits);

// in[0] + ((in[1] + in[2]) << shift), where the inner sum has that 32-bit type and is then
// extended.
alu::Operation indexing(alu::Scalar type, unsigned shift);

// The generic address of in[0] + in[1] in the shared window, and the way back.
alu::Operation leaving_window();
alu::Operation entering_window();

enum class AddressSpace { global, shared, local };
alu::Operation space_test(AddressSpace space);

}  // namespace clinic::sim::decode
