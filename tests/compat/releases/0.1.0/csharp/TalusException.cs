using System;

namespace Talus
{
    /// <summary>
    /// A call that the library refused. The message names the function, the field and the value.
    /// </summary>
    public sealed class TalusException : Exception
    {
        public TalusException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }
    }
}
