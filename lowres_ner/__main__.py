from lowres_ner.cli.main import main

main()
