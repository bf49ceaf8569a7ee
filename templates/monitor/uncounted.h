/* This monitor counts no failures; see ltlfc's --failures. */
