program app
    use iso_c_binding
    implicit none
    interface
        integer(c_int) function push(name) bind(C, name="nvtxRangePushA")
            import
            character(kind=c_char) :: name(*)
        end function
        integer(c_int) function pop() bind(C, name="nvtxRangePop")
            import
        end function
    end interface

    if (push("step"//c_null_char) /= 0) error stop
    if (pop() /= 0) error stop
end program
