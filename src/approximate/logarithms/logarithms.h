// Chooses the inputs and outputs whose logarithms a model works in.
//
// Logarithms turn products and powers into sums, and spread out an input that spans decades. That
// gains a factor of 4 to 60 on many laws of physics, but loses as much where a function is nearly
// linear, and each costs time in every call. So they are taken on evidence, as by Box and Cox
// (1964) for outputs and Box and Tidwell (1962) for inputs: polynomials are fitted to a few hundred
// samples with and without each logarithm, and their errors are compared as shares of the goal.
// This takes milliseconds. Its weakness is that the largest term of the error hides the others, so
// it can miss a logarithm that would matter several digits further on. A network gains more from
// logarithms than a polynomial, since its units follow sums of them, so growth/race.h tries rival
// choices.
#pragma once

#include <vector>

#include "approximate/search.h"

namespace uat {

// Takes the samples that it needs, and sets search.space and search.log_outputs. The logarithms
// that the caller named stay.
Resumable<> ChooseLogarithms(Search& search);

// Those of a model's inputs, with no shift or scale.
Scaling InputLogarithms(const Model& model);

// Values for search.space and search.log_outputs.
struct LogarithmChoice {
  Space space;
  std::vector<bool> outputs;
};
LogarithmChoice CurrentLogarithms(const Search& search);
void UseLogarithms(const LogarithmChoice& choice, Search& search);

// Other choices for a network to try: all, none or the current ones of the inputs, with all or none
// of the outputs.
std::vector<LogarithmChoice> RivalLogarithms(const Search& search);

}  // namespace uat
