namespace Talus.Unity
{
    internal static class ExecutionOrder
    {
        /// <summary>Enabled before the game's scripts, which can then use them at once.</summary>
        public const int Components = -100;

        /// <summary>Steps after the game's <c>FixedUpdate</c>, so that its forces act in that step.</summary>
        public const int World = 1000;

        // Bones are posed after animation and the game's own LateUpdate.
        public const int Ragdolls = 1100;
        public const int Publishers = 1200;
        public const int BoneChains = 1300;
    }
}
