/* An input is HEIGHT rows of WIDTH positions, each of CHANNELS floats, in the units that it was
 * trained on. A signal is one row of samples, oldest first, and a vector is one position. */
