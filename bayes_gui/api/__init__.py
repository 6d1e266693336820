"""What a script can do, in Python or through the command line. Qt is imported only to draw."""
