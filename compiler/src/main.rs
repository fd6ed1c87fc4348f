fn main() -> std::process::ExitCode {
    seasonc::cli::main()
}
