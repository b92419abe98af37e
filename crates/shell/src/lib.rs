//! What a command line would run, read, write and print, and the guards that judge it.
