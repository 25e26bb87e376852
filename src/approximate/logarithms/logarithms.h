// Chooses the inputs and outputs whose logarithms a model works in.
//
// Logarithms turn products and powers into sums, and spread out an input that spans decades. That
// gains a factor of 4 to 60 on many laws of physics, but loses as much where a function is nearly
// linear, and each costs time in every call. So they are taken on evidence, as by Box and Cox
// (1964) for outputs and Box and Tidwell (1962) for inputs: polynomials are fitted to a few hundred
// samples with and without each logarithm, and their errors are compared as shares of the goal.
// This takes milliseconds. Its weakness is that the largest term of the error hides the others, so
// it can miss a logarithm that would matter several digits further on. A network gains more from
// logarithms than a polynomial, since its units follow sums of them, so race.h tries rival choices.
#pragma once

#include <vector>

#include "approximate/search.h"
#include "base/function_ref.h"

namespace uat {

// Takes the samples that it needs, and calls ReviseLogarithms.
Resumable<> ChooseLogarithms(Search& search);

// Sets search.space and search.log_outputs from the samples at hand. The logarithms that the caller
// named stay.
void ReviseLogarithms(Search& search);

// A value for each of those two.
struct LogarithmChoice {
  Space space;
  std::vector<bool> outputs;
};
LogarithmChoice CurrentLogarithms(const Search& search);
void UseLogarithms(const LogarithmChoice& choice, Search& search);

// Other choices for a network to try: all, none or the current ones of the inputs, with all or none
// of the outputs.
std::vector<LogarithmChoice> RivalLogarithms(const Search& search);

// The decision. `errors` gives the logarithms of some fits' errors, when the candidates that are
// flagged are taken. Returns the flags that lower their mean the most, less a price for each, or no
// flags if that gains little. If `none_may_lose`, no candidate is taken that clearly raises one of
// the errors.
using Flags = std::vector<bool>;
Flags SelectLogarithms(int64_t candidates, FunctionRef<std::vector<double>(const Flags&)> errors,
                       bool none_may_lose);

}  // namespace uat
