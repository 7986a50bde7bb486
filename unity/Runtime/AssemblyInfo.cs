using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Talus.Unity.Editor")]
