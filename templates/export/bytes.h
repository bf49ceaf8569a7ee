/* An image is HEIGHT rows of WIDTH pixels, each of CHANNELS bytes: grey, or red, green, blue. */
