fn main() -> std::process::ExitCode {
    ringlab::internal::main()
}
