#include "TalusBoneChainComponent.h"

#include "Components/SceneComponent.h"
#include "Components/SkeletalMeshComponent.h"
#include "Engine/SkinnedAsset.h"
#include "ReferenceSkeleton.h"
#include "TalusBones.h"
#include "TalusRig.h"

void UTalusBoneChainComponent::BeginPlay()
{
	Rig = MakeShared<FTalusRig>();
	ApplySettings();
	if (USceneComponent* Parent = GetAttachParent())
	{
		AddTickPrerequisiteComponent(Parent);
	}
	Super::BeginPlay();
}

void UTalusBoneChainComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	Super::EndPlay(EndPlayReason);
	Rig.Reset();
}

void UTalusBoneChainComponent::ApplySettings()
{
	BuiltFor = GetSkinnedAsset();
	if (Rig.IsValid() && GetSkinnedAsset())
	{
		Rig->Build(Settings, GetSkinnedAsset()->GetRefSkeleton(), [](int32) { return true; });
	}
}

void UTalusBoneChainComponent::ResetDynamics()
{
	if (Rig.IsValid())
	{
		Rig->Reset(ETeleportType::ResetPhysics);
	}
}

void UTalusBoneChainComponent::TickComponent(
	float DeltaTime, ELevelTick TickType, FActorComponentTickFunction* ThisTickFunction)
{
	if (Rig.IsValid() && GetSkinnedAsset())
	{
		Swing(DeltaTime);
	}
	// This turns the local poses into those that are drawn.
	Super::TickComponent(DeltaTime, TickType, ThisTickFunction);
}

void UTalusBoneChainComponent::Swing(float DeltaTime)
{
	if (BuiltFor.Get() != GetSkinnedAsset())
	{
		ApplySettings();
	}
	const FReferenceSkeleton& Skeleton = GetSkinnedAsset()->GetRefSkeleton();
	BoneSpaceTransforms = Skeleton.GetRefBonePose();
	auto* Leader = Cast<USkeletalMeshComponent>(GetAttachParent());
	if (Leader && Leader->GetSkinnedAsset() && GetAttachSocketName().IsNone())
	{
		CopyPoseFromSkeletalComponent(Leader);
	}
	MarkRefreshTransformDirty();

	const TArray<int32>& Bones = Rig->GetBones();
	TArray<FTransform> Whole = Talus::ToComponentSpace(Skeleton, BoneSpaceTransforms);
	TArray<FTransform> Swung;
	for (const int32 Bone : Bones)
	{
		Swung.Add(Whole[Bone]);
	}
	Rig->Observe(*this);
	if (Bones.IsEmpty() || !Rig->Update(GetComponentTransform(), Wind, DeltaTime, Swung))
	{
		return;
	}
	// Parents come first, so each bone is placed in one that has already swung.
	for (int32 Place = 0; Place < Bones.Num(); ++Place)
	{
		const int32 Parent = Skeleton.GetParentIndex(Bones[Place]);
		Whole[Bones[Place]] = Swung[Place];
		BoneSpaceTransforms[Bones[Place]] =
			Parent == INDEX_NONE ? Swung[Place] : Swung[Place].GetRelativeTransform(Whole[Parent]);
	}
}
