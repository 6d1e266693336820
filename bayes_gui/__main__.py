from bayes_gui.cli import main

main()
