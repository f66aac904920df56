from oneself_site.cli import main

main()
