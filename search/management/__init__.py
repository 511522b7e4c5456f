# Who the history names for what a command changed.
WHO = "the command line"
